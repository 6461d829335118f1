#!/usr/bin/env bash
# The job of lab.sh. sbatch runs a copy of it, which therefore has to be told where this folder is.
set -euo pipefail
here=$1
shift
# shellcheck source=site.sh
source "$here/site.sh"
load_tools
exec "$here/../../lab" "$@"
