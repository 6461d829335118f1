#!/bin/bash
# shellcheck source=tests/workbook/expect.sh
source "$(dirname -- "$0")/../workbook/expect.sh"
program=$1 biased=$3 description=$4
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
