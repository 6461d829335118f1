# shellcheck shell=bash
# The tests that build a whole copy of the course: a handout, an autograder, a new lab.
./lab test --backend sim -L slow
