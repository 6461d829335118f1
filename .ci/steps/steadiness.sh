# shellcheck shell=bash
./lab qualify --backend sim --runs 5
