#!/usr/bin/env bash
# Usage: compare.sh cuda|sim PROGRAM TRANSCRIPT
#
# Runs the suite and shows where it differs from a card's transcript. The simulator must match every
# line. Another card may differ in those marked [driver] or [toolkit].
set -euo pipefail
backend=$1 program=$2 transcript=$3

status=0
seen=$("$program") || status=$?
((status != 77)) || exit 77
expected=$(tr -d '\r' <"$transcript")

observations() { grep -v -e '^#' -e '^$' <<<"$1"; }
promised() { observations "$1" | grep -v -E ' \[(driver|toolkit)\]$'; }

grep -E '^# (card|driver|toolkit) ' <<<"$seen"
if diff -U0 --label "$transcript" --label "this run" \
  <(observations "$expected") <(observations "$seen"); then
  echo "All $(grep -c '^[^#]*: ' <<<"$seen") cases agree with the transcript."
elif [[ $backend == cuda && $(promised "$expected") == "$(promised "$seen")" ]]; then
  echo "This card differs only where CUDA lets it."
else
  exit 1
fi
exit "$status"
