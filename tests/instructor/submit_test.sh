# shellcheck shell=bash
# What `submit` packs is what `grade` reads.
source "$(dirname -- "$0")/support.sh"
enter_graded_course
mine=labs/01_first/measure.cu

refuses 2 'changed no lab' lab submit
put $mine 'one() { verdict passed; }\ntwo() { verdict failed empty; }'
put labs/01_first/answers.md '1. Because.'
exits 0 lab submit --out "$scratch/class/mé.zip"
prints '01_first: 1 of 2 stages pass on the simulator \(two failed\); no answer numbered 2'
never_says 02_second
exits 0 "$cmake" -E tar tf "$scratch/class/mé.zip"
holds test "$(xargs <"$scratch/out")" = "$mine labs/01_first/answers.md"
exits 0 grade "$scratch/class" --out "$scratch/marks"
has_line "$scratch/marks/grades.csv" mé,1,0,1
has "$scratch/marks/answers/01_first/question_1.txt" Because

refuses 2 'ends in .zip' lab submit --out $mine
has $mine 'verdict passed'
put $mine oops
exits 1 lab submit
prints 'DOES NOT COMPILE.*: measure.cu:1'
cp submission.zip earlier.zip
head -c 300000 /dev/zero >$mine
refuses 2 'limit is 256 KiB' lab submit
holds cmp submission.zip earlier.zip
