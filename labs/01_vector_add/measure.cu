// Lab 01. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using Clock = std::chrono::steady_clock;

/// Returns how long one `add` runs on the device.
gputime::Duration kernel_time(const Vectors& v) {
  const auto start = Clock::now();
  add<<<v.blocks(), threads_per_block>>>(v.a(), v.b(), v.sum(), v.size());
  GPUTIME_CHECK(cudaGetLastError());
  return Clock::now() - start;
}

/// Returns how long `add` usually runs, in a program that has only just started.
gputime::Duration typical_time(const Vectors& v) {
  const auto time_one_add = [&] {
    const auto start = Clock::now();
    add<<<v.blocks(), threads_per_block>>>(v.a(), v.b(), v.sum(), v.size());
    GPUTIME_CHECK(cudaGetLastError());
    GPUTIME_CHECK(cudaStreamSynchronize(nullptr));
    return Clock::now() - start;
  };
  return time_one_add();
}

/// Returns how long it takes to get from inputs on the host to their sum on the host.
gputime::Duration end_to_end_time(const Vectors& v) {
  const auto start = Clock::now();
  GPUTIME_CHECK(cudaMemcpy(v.a(), v.host_a(), v.bytes(), cudaMemcpyHostToDevice));
  GPUTIME_CHECK(cudaMemcpy(v.b(), v.host_b(), v.bytes(), cudaMemcpyHostToDevice));
  add<<<v.blocks(), threads_per_block>>>(v.a(), v.b(), v.sum(), v.size());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const auto stop = Clock::now();
  GPUTIME_CHECK(cudaMemcpy(v.host_sum(), v.sum(), v.bytes(), cudaMemcpyDeviceToHost));
  return stop - start;
}

/// Copies the inputs to the device, adds them, and returns how long `add` alone ran.
gputime::Duration event_time(const Vectors& v) {
  const gputime::Event start;
  const gputime::Event stop;
  GPUTIME_CHECK(cudaEventRecord(start));
  GPUTIME_CHECK(cudaMemcpy(v.a(), v.host_a(), v.bytes(), cudaMemcpyHostToDevice));
  GPUTIME_CHECK(cudaMemcpy(v.b(), v.host_b(), v.bytes(), cudaMemcpyHostToDevice));
  add<<<v.blocks(), threads_per_block>>>(v.a(), v.b(), v.sum(), v.size());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaEventRecord(stop));
  GPUTIME_CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return gputime::Milliseconds(milliseconds);
}

/// Returns the rate at which an `add` of `count` elements moves data to and from memory.
gputime::Rate bandwidth(std::size_t count, gputime::Duration time) {
  const double bytes = static_cast<double>(count) * sizeof(int);
  const double gigabytes = bytes / (1024 * 1024 * 1024);
  return gputime::Rate::from_gigabytes_per_second(gigabytes / time.count());
}

/// On your own: brightens the picture, and returns how long `brighten` alone usually runs.
gputime::Duration brighten_time([[maybe_unused]] const Picture& picture) {
  // Write this one from nothing.
  return {};
}
