# shellcheck shell=bash
# Builds the site and a report, and opens both in a browser.
./lab docs --backend sim
./lab report 1 --solution --backend sim --out build/sim/report.html
python3 tests/docs/browse.py build/sim/docs/html build/sim/report.html
