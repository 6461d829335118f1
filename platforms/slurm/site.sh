# shellcheck shell=bash disable=SC2034 # the scripts beside this one read these
# Your cluster's settings, for every script in this folder. Nothing else here needs an edit.

# sbatch's options for any job, and in addition for one that needs a GPU, or doesn't.
job_options=(--time=01:00:00 --cpus-per-task=2) # and --account=..., --mem=8G
gpu_options=(--gres=gpu:1)                      # and --partition=...
cpu_options=()

# Runs at the start of every job, to bring the compiler, CMake and nvcc into PATH.
load_tools() {
  : # module load gcc/12 cmake cuda
}
