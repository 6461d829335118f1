// Lab 07. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using Clock = std::chrono::steady_clock;

/// Returns how long the kernel usually runs with this many blocks. This one is not a stage.
static gputime::Duration kernel_time(const Job& job, unsigned blocks) {
  gputime::Samples times;
  for (int i = 0; i < 3; ++i) {
    const auto start = Clock::now();
    job.launch(blocks);
    GPUTIME_CHECK(cudaDeviceSynchronize());
    times.add(Clock::now() - start);
  }
  return times.median();
}

/// Returns whether the GPU and the CPU got the same results, apart from rounding.
bool same_results(std::span<const double> gpu, std::span<const double> cpu, double tolerance) {
  for (std::size_t i = 0; i < cpu.size(); ++i) {
    if (cpu[i] - gpu[i] > tolerance * std::abs(cpu[i])) return false;
  }
  return true;
}

/// Returns the most blocks that take no longer than one block does.
unsigned find_knee(const Job& job) {
  const gputime::Duration limit = 1.2 * kernel_time(job, 1);
  unsigned flat = 1;
  while (flat < 10 && kernel_time(job, flat + 1) < limit) ++flat;
  return flat;
}

/// Returns how many times as many elements a second the kernel can get through as one CPU core.
double kernel_speedup(const Job& job, gputime::Duration cpu_per_element) {
  const unsigned blocks = 10;
  return blocks * threads_per_block * cpu_per_element / kernel_time(job, blocks);
}

/// Returns how long this machine's CPU needs for the whole job.
gputime::Duration cpu_time(const Job& job) {
  const auto start = Clock::now();
  job.run_on_cpu(0, job.size());
  return Clock::now() - start;
}

/// Returns how many times sooner the result is on the host with the GPU than with the CPU.
double job_speedup(const Job& job, gputime::Duration on_cpu) {
  GPUTIME_CHECK(cudaMemcpy(job.input(), job.host_input(), job.bytes(), cudaMemcpyHostToDevice));
  const auto start = Clock::now();
  job.launch(job.blocks());
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const auto stop = Clock::now();
  GPUTIME_CHECK(cudaMemcpy(job.host_output(), job.output(), job.bytes(), cudaMemcpyDeviceToHost));
  return on_cpu / (stop - start);
}

/// On your own: returns the speedup for the square roots that you would put your name to.
double roots_speedup([[maybe_unused]] const Job& roots) {
  // Write this one from nothing.
  return 0;
}
