# shellcheck shell=bash
# What an instructor runs, with warnings as errors.
cmake --preset sim -DLABS_WARNINGS_AS_ERRORS=ON
./lab test --backend sim --output-junit "$PWD/build/sim/tests.xml"

# The labs' tests obey LABS_FORBID_SKIPS themselves. This catches the tests of a lab that wasn't
# built, and any other test that skipped.
if compgen -G 'build/sim/recipes/*.unavailable' || grep -E 'status="(notrun|disabled)"' build/sim/tests.xml; then
  echo "Nothing may be left out in CI." >&2
  exit 1
fi
