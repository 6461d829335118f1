# shellcheck shell=bash
# Other right answers pass, and each wrong one fails for its own mistake.
./lab test --backend sim -L attempts
