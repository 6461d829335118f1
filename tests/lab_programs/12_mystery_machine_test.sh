#!/bin/bash
# shellcheck source=tests/workbook/expect.sh
source "$(dirname -- "$0")/../workbook/expect.sh"
program=$1 biased=$3 description=$4 biased_program=$5
blocks() { "$program" --stage blocks_to_fill --samples 1 --reveal --seed "$@"; }

# The seed alone chooses the machine, and what is revealed is what an experiment finds.
exits 0 blocks 7
prints 'blocks to fill +1380 +nothing'
prints 'true blocks to fill +1380 '
exits 0 blocks 1
prints 'blocks to fill +425 +nothing'
holds test "$(GPUSIM_MACHINE=$description blocks 7)" = "$(blocks 7)"
exits 0 blocks 7 --format json
prints '"your blocks to fill"'

for stage in launch_cost link_latency link_bandwidth memory_bandwidth; do
  for seed in 1 2 3; do
    exits 1 "$biased" --stage $stage --seed $seed
    prints misses_truth
  done
done

# A run on the machine that a failure names gives the interval that the check saw.
exits 0 "$program" --stage link_latency --seed 1
never_says WARNING
exits 1 "$biased" --stage link_latency --seed 1
machine=$(grep -oP 'with seed \K[0-9]+' "$scratch/out")
interval=$(grep -oP 'you gave \K[^,]+' "$scratch/out")
exits 0 "$biased_program" --stage link_latency --seed "$machine"
prints "link latency +$interval +nothing"

# An answer that is over a limit is marked.
exits 0 "$biased_program" --stage blocks_to_fill --samples 1
prints 'WARNING: "blocks to fill, width" is over 1.00%'
