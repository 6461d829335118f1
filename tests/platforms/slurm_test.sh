# shellcheck shell=bash disable=SC2016 # the stand-ins expand their own variables
# The student's Slurm script, with stand-ins for srun, sbatch, ./lab and its search for packages.
source "$(dirname -- "$0")/../workbook/expect.sh"
course="$scratch/a cöurse 100%"
mkdir -p "$course"/{platforms,common/workbook/launcher} "$scratch/bin"
cp -r "$checkout/platforms/slurm" "$course/platforms"
cd "$scratch"
script() { printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }
script "$course/lab" 'printf "%s with %s:" "${NODE-login}" "$TOOLS"; printf " <%s>" "$@"; exit "${CODE-0}"'
script "$course/common/workbook/launcher/packages.sh" 'exit "${PACKAGES-0}"'
script bin/srun 'while [[ $1 == --* ]]; do echo "option $1" >&2; shift; done
NODE=compute TOOLS= exec "$@"'
script bin/sbatch 'while [[ $1 == --* ]]; do [[ $1 != --output=* ]] || log=${1#*=}; shift; done
log=${log/%\%j.txt/7.txt}
cp "$1" spooled && NODE=compute TOOLS= ./spooled "${@:2}" >"${log//%%/%}"; echo "7;cluster"'
PATH=$scratch/bin:$PATH
sed -i 's/^  # module load.*/  export TOOLS=tools$NEVER_SET/' "$course/platforms/slurm/site.sh"
echo 'job_options+=(--account=class) cpu_options=(--partition=cpu)' >>"$course/platforms/slurm/site.sh"
slurm_lab=$course/platforms/slurm/lab.sh

exits 0 "$slurm_lab" run 1 -- --machine 'a $b' --help
prints '^compute with tools: <run> <--backend> <cuda> <1> <--> <--machine> <a \$b> <--help>$'
warns 'option --gres=gpu:1'
warns 'option --account=class'
never_says partition=cpu
CODE=1 exits 1 "$slurm_lab" check 1
CODE=77 exits 77 "$slurm_lab" check 1
exits 0 "$slurm_lab" check 1 --backend cuda
prints ': <check> <1> <--backend> <cuda>$'
exits 0 "$slurm_lab" doctor
prints '^compute with tools: <doctor>$'

for simulated in '--backend sim' --backend=sim '--machine h100'; do
  # shellcheck disable=SC2086 # one word or two
  exits 0 "$slurm_lab" check 1 $simulated
  warns partition=cpu
  never_says 'gres|cuda'
done
for local_command in '' list 'hint 1' 'reset 1' 'check --help' 'report --from r.json'; do
  # shellcheck disable=SC2086
  exits 0 "$slurm_lab" $local_command
  prints '^login with tools:'
done

exits 0 "$slurm_lab" --batch check 1
prints "Job 7 will write to $course/.lab/slurm/7.txt"
holds grep -qx 'compute with tools: <check> <--backend> <cuda> <1>' "$course/.lab/slurm/7.txt"

PACKAGES=77 exits 77 "$slurm_lab" check 1
never_says 'option|compute'
refuses 2 'hold a GPU' "$slurm_lab" watch 1
refuses 2 'command that measures' "$slurm_lab" --batch
refuses 2 "not 'hip'" "$slurm_lab" check 1 --backend hip
rm bin/srun
ln -s "$(command -v dirname)" "$(command -v readlink)" bin
refuses 77 'no srun here' env PATH="$scratch/bin" "$BASH" "$slurm_lab" check 1
