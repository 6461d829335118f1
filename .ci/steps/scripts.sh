# shellcheck shell=bash
# Lints every shell script, found by its name or its first line, and all Python.
{
  git ls-files '*.sh'
  git grep --line-number -E '^#!.*\b(ba)?sh\b' -- ':!*.in' | sed -n 's/:1:#!.*//p'
} | sort -u | xargs -d '\n' shellcheck --external-sources --source-path=SCRIPTDIR

mapfile -t python_files < <(git ls-files '*.py')
export RUFF_CACHE_DIR=$LABS_CI_CACHE/ruff MYPY_CACHE_DIR=$LABS_CI_CACHE/mypy
ruff check --line-length 100 "${python_files[@]}"
ruff format --check --line-length 100 "${python_files[@]}"
mypy --strict "${python_files[@]}"
