# shellcheck shell=bash
# Follows docs/adding-a-lab.md to the letter.
# shellcheck source=../support.sh
source "$(dirname -- "$0")/../support.sh"
needs_sandbox
copy_course "$scratch/course"
cd "$scratch/course" || exit
export CCACHE_BASEDIR=$PWD
# shellcheck disable=SC2016 # these are Markdown's fences
sed -n '/^```sh$/,/^```$/{/^```/!p}' docs/adding-a-lab.md >"$scratch/page.sh"
exits 0 bash -euo pipefail "$scratch/page.sh"
has_line ../trial-marks/grades.csv solved,8,8
has_line ../trial-marks/grades.csv unsolved,0,0

mkdir ../trial/solved/20_my_lab
cp solutions/20_my_lab/measure.cu ../trial/solved/20_my_lab
exits 0 ./lab grade ../trial --out ../trial-marks --labs 1,20
has_line ../trial-marks/grades.csv solved,8,7,15
has ../trial-marks/feedback/solved.txt 'usual_time: 1 of 1'

exits 0 ./lab handout ../handout --labs 1,20
holds test -f ../handout/labs/20_my_lab/measure.cu
lacks ../handout one_element
