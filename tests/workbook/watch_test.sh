# shellcheck shell=bash
# watch, with no terminal and with one.
source "$(dirname -- "$0")/expect.sh"
enter_fake_course
shown() { grep -qE -- "$1" "$scratch/out"; }

build/bin/workbook watch 1 >"$scratch/out" 2>"$scratch/err" </dev/null &
eventually shown '0 of 2 stages passed'
# A save overtakes a check that would run for ever.
answer one 'touch looping; sleep 600'
eventually test -e looping
answer one 'verdict passed'
eventually shown '1 of 2 stages passed'
mv labs/01_first/measure.txt away
cp solutions/01_first/measure.txt labs/01_first
eventually shown '01_first is done'
never_says $'still running|crashed|\e'
kill -TERM $!
exits 143 wait $!

# script(1) lends a terminal.
export TERM=xterm
on_terminal() { printf %s "$1" | script --quiet --return --command "${*:2}" /dev/null >"$scratch/out"; }
cp labs/01_first/{.starter,measure.txt}
unset NO_COLOR
holds on_terminal hnq build/bin/workbook watch 1
prints 'When\?'
prints 'Watching labs/02_second'
prints $'\e\\[31m'
NO_COLOR=1 holds on_terminal q build/bin/workbook watch 1
never_says $'\e\\[[0-9]+m'
holds on_terminal $'y\n' build/bin/workbook solution 2 --stage only
prints 'verdict passed'
