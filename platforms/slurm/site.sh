# shellcheck shell=bash disable=SC2034 # the scripts beside this one read these
# Your cluster's settings, for every script in this folder. Nothing else here needs an edit.

# Slurm's options for any job, and in addition for one that needs a GPU, or doesn't.
job_options=(--time=01:00:00 --cpus-per-task=2) # and --account=..., --mem=8G
gpu_options=(--gres=gpu:1)                      # and --partition=...
cpu_options=()

# Runs at the start of every job, and of lab.sh, to bring the compiler, CMake and nvcc into PATH.
load_tools() {
  local - && set +u # the scripts of modules and conda read variables that aren't set
  # module load gcc/12 cmake cuda
  # source ~/miniforge3/etc/profile.d/conda.sh && conda activate gpu-timing-labs
}
