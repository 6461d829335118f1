# shellcheck shell=bash
# Runs the autograder's two scripts in Gradescope's layout, and holds each result to its format.
# shellcheck source=../support.sh
source "$(dirname -- "$0")/../support.sh"
needs jq unzip prlimit
lab=01_vector_add
chmod a+rx "$scratch"
exits 0 "$instructor" autograder --labs 1 --secret "$scratch/secret" --out "$scratch/a.zip"
prints 'points to 7'
box=$scratch/autograder
mkdir -p "$box"/{source,submission,results}
cd "$box" || exit
unzip -q "$scratch/a.zip" -d source
holds test ! -e source/course/solutions -a -x source/run_autograder
cp source/run_autograder .
CCACHE_BASEDIR=$box/source/course exits 0 bash source/setup.sh
echo '{"id": 1, "users": [{"id": 1234, "email": "student@example.com"}]}' >submission_metadata.json

# scores POINTS [PATTERN]
scores() {
  rm -f results/results.json
  exits 0 ./run_autograder
  # shellcheck disable=SC2016 # these variables are jq's
  holds jq --exit-status --argjson points "$1" '
    def only($fields): keys - $fields == [];
    only(["score", "output", "output_format", "extra_data", "tests"]) and .score == $points
    and (.output | type) == "string" and .output_format == "text"
    and ([.tests[]?.score] | add // 0) == $points
    and all(.tests[]?; only(["name", "score", "max_score", "output", "output_format", "tags"])
      and (.name | type) == "string" and (.output | type) == "string" and .output_format == "text"
      and (.max_score | type) == "number" and .score <= .max_score)' results/results.json
  has results/results.json "${2-.}"
}
scores 0 'there is no 01_vector_add/measure.cu'
cp "$checkout/solutions/$lab/measure.cu" submission
scores 7
printf 'int broken = "\xff";\n' >>submission/measure.cu
scores 0 'does not compile'

# Endless stages leave time for the rest.
sed '/^gputime::Duration \(kernel\|typical\)_time/a for (;;) cudaDeviceSynchronize();' \
  "$checkout/solutions/$lab/measure.cu" >submission/measure.cu
scores 5 timed_out

# Gradescope runs the script as root, and only root can become another user.
if [[ $(id -u) == 0 ]]; then
  cat - "$checkout/labs/$lab/.starter" >submission/measure.cu <<END
#include <cstdio>
#include <unistd.h>
const int told = std::printf("user %d, secret %d, results %d\n", getuid(),
    access("$box/source/secret", R_OK), access("$box/results/results.json", F_OK));
END
  scores 0 'user 65534, secret -1, results -1'
fi

rm source/course/build/sim/bin/instructor
scores 0 'did not finish'
