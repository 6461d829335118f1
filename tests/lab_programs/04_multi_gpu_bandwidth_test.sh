#!/bin/bash
# shellcheck source=tests/workbook/expect.sh
source "$(dirname -- "$0")/../workbook/expect.sh"
program=$1
small=(--size 1MiB --samples 1)

# Devices 0 and 1 have a link of 12 GB/s each, and devices 2 and 3 share a third.
exits 0 "$program" "${small[@]}" --stage run_together --devices 0,1
prints 'total in +2[23]\.[0-9] GB/s'
never_says 'One GPU|WARNING|IMPOSSIBLE'
exits 0 "$program" "${small[@]}" --stage run_together --devices 2,3
prints 'total in +(11\.[0-9]|12\.0) GB/s'
exits 0 "$program" "${small[@]}" --devices 1
prints 'total in +(11\.[0-9]|12\.0) GB/s'
prints 'One GPU: all 2 workers use device 1'
never_says 'WARNING|IMPOSSIBLE'

sixteen=0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,3
exits 0 "$program" --size 1001 --samples 1 --stage run_together --devices $sixteen
prints 'both ways +15 +3 '
never_says WARNING

exits 1 "$program" "${small[@]}" --stage run_together --devices 0,3,1 --break-worker 1
prints 'DID NOT FINISH: device 3, worker 1'

refuses 2 'at most 16 devices' "$program" --devices $sixteen,0
refuses 2 'there is no device 4' "$program" --devices 0,4
refuses 2 'not a whole number' "$program" --devices 0,,1
refuses 2 'the workers are 0 to 3' "$program" --break-worker 4
refuses 2 'at most 1s' "$program" --stagger 2s
refuses 2 'out of memory' "$program" --size 1TiB
