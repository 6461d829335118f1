# shellcheck shell=bash
# Needs the build folders that the steps `test` and `cuda` configure.
python3 .ci/tidy.py --cache "$LABS_CI_CACHE/tidy" build/sim build/cuda
