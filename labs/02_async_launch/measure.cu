// Lab 02. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using Clock = std::chrono::steady_clock;

/// Smooths the signal, copies the output to the host, and returns how long the copy took.
gputime::Duration copy_time(const Signal& s) {
  smooth<<<s.blocks(), threads_per_block>>>(s.job());
  GPUTIME_CHECK(cudaGetLastError());
  const auto start = Clock::now();
  GPUTIME_CHECK(cudaMemcpy(s.host_output(), s.output(), s.bytes(), cudaMemcpyDeviceToHost));
  return Clock::now() - start;
}

/// Returns how long one `smooth` runs.
gputime::Duration event_time(const Signal& s) {
  const gputime::Event start;
  const gputime::Event stop;
  GPUTIME_CHECK(cudaEventRecord(start));
  smooth<<<s.blocks(), threads_per_block>>>(s.job());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaEventRecord(stop));
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return gputime::Milliseconds(milliseconds);
}

/// Copies the input to the device, smooths it, and returns how long `smooth` alone ran.
gputime::Duration stream_time(const Signal& s) {
  const gputime::Event start;
  const gputime::Event stop;
  GPUTIME_CHECK(
      cudaMemcpyAsync(s.input(), s.host_input(), s.bytes(), cudaMemcpyHostToDevice, s.stream()));
  GPUTIME_CHECK(cudaEventRecord(start));
  smooth<<<s.blocks(), threads_per_block, 0, s.stream()>>>(s.job());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaEventRecord(stop));
  GPUTIME_CHECK(cudaDeviceSynchronize());
  float milliseconds = 0;
  GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return gputime::Milliseconds(milliseconds);
}

/// Returns the block size that smooths the signal soonest, and its time.
Choice fastest_block(const Signal& s, const std::vector<unsigned>& candidates) {
  Choice best;
  for (const unsigned threads : candidates) {
    s.spoil_output();
    gputime::Samples times;
    for (int run = 0; run < 3; ++run) {
      const auto start = Clock::now();
      smooth<<<blocks_for(s.size(), threads), threads>>>(s.job());
      GPUTIME_CHECK(cudaDeviceSynchronize());
      times.add(Clock::now() - start);
    }
    if (s.largest_error() > Signal::tolerance) continue;
    if (times.median() < best.time) best = {threads, times.median()};
  }
  return best;
}

/// Returns how long one `smooth` runs, and leaves the host's core to others meanwhile.
gputime::Duration sleeping_time(const Signal& s) {
  const gputime::Event done(cudaEventBlockingSync);
  const std::clock_t start = std::clock();
  smooth<<<s.blocks(), threads_per_block>>>(s.job());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaEventRecord(done));
  GPUTIME_CHECK(cudaEventSynchronize(done));
  return gputime::Duration(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

/// On your own: sends one batch through a busy stream, and returns how long each step took.
StepTimes step_times([[maybe_unused]] const Batch& batch) {
  // Write this one from nothing.
  return {};
}
