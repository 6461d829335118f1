#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image. All that can be built
# ahead is built here, so that a submission waits only for its own files.
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
course=$here/course
tools=${LABS_TOOLS:-/opt/gpu-timing-labs}
chmod +x "$course/lab" "$course"/common/workbook/launcher/*.sh

# The launcher installs the system's packages, if those are recent enough. Ubuntu 22.04's are not,
# so there everything comes from conda-forge.
recent_enough() {
  local version
  command -v cmake >/dev/null || apt-get update -qq
  version=$(apt-cache policy cmake | awk '/Candidate/ { print $2 }')
  dpkg --compare-versions "$version" ge 3.25
}
: >"$here/environment.sh"
if ! recent_enough; then
  if ! command -v micromamba >/dev/null; then
    apt-get update -qq
    apt-get install -qq -y --no-install-recommends ca-certificates curl
    curl --fail --silent --show-error --location --output /usr/local/bin/micromamba \
      https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
    chmod +x /usr/local/bin/micromamba
  fi
  micromamba create --yes --quiet --prefix "$tools" --file "$course/environment.yml"
  printf 'export %q\n' "PATH=$tools/bin:$PATH" "CONDA_PREFIX=$tools" "CMAKE_PREFIX_PATH=$tools" \
    "CXX=$tools/bin/g++" "OCL_ICD_VENDORS=$tools/etc/OpenCL/vendors" >"$here/environment.sh"
fi
# shellcheck disable=SC1091 # written just above
source "$here/environment.sh"

# Students' code runs as the user nobody, who must reach neither the secret nor the results.
chmod 700 "$here" "$(dirname -- "$here")"

# Grading the starters builds each harness, and shows now, not at the deadline, if anything is amiss.
rehearsal=$(mktemp -d)
trap 'rm -rf "$rehearsal"' EXIT
mkdir -p "$rehearsal/class/starter"
cp -r "$course/labs" "$rehearsal/class/starter"
# Two compilers at once could outgrow the container's memory.
CMAKE_BUILD_PARALLEL_LEVEL=1 "$course/lab" grade "$rehearsal/class" --out "$rehearsal/out" \
  --secret "$here/secret" --no-sandbox --jobs 1
