#!/bin/bash
# shellcheck source=tests/workbook/expect.sh
source "$(dirname -- "$0")/../workbook/expect.sh"
program=$1
file="$scratch/my sämples.csv"

# The simulator's host is 30 µs slower after a long sleep, and its device never is.
exits 0 "$program" --stage survey --samples 50 --export "$file"
prints 'sleep 10.0 ms +10.1 ms +50 +3[89]\.[0-9] µs +[0-9.]+ µs +too few'
prints 'busy 10.0 ms +10.0 ms +50 +8\.[0-9]+ µs'
measured=$(grep -E '^ +(none|sleep|busy) ' "$scratch/out")
holds test "$(wc -l <"$file")" = 251

exits 0 "$program" --load "$file"
prints SIMULATED
holds test "$(grep -E '^ +(none|sleep|busy) ' "$scratch/out")" = "$measured"

exits 0 "$program" --stage survey --samples 2 --all-gaps --pause sleep --in-order --export "$file.2"
prints 'sleep 14.0 ms'
prints 'WARNING: the gaps were taken in order'
holds test "$(tail -n +2 "$file.2" | cut -d, -f6 | uniq | wc -l)" = 15

exits 0 "$program" --stage summarise --export "$file.3"
prints 'nothing was exported'

refuses 2 'exists already' "$program" --export "$file"
refuses 2 "can't write" "$program" --export "$scratch/no/such.csv"
refuses 2 'No such file' "$program" --load "$scratch/none.csv"
refuses 2 'Is a directory' "$program" --load "$scratch"
refuses 2 'a gap is at most' "$program" --gaps 0,1s
refuses 2 'not both' "$program" --gaps 0 --all-gaps
refuses 2 'at most 2000000' "$program" --samples 1000000

# A real card's samples keep that card's name, on the simulator too.
exits 0 "$program" --load "$checkout/labs/05_latency_jitter/h100_samples.csv"
prints 'on NVIDIA H100'
prints 'none +[0-9]+ ns +500 '
never_says 'SIMULATED|simulated|too few'
