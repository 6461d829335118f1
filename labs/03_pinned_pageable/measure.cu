// Lab 03. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using Clock = std::chrono::steady_clock;

/// Returns how long a copy from pinned memory to the device takes.
gputime::Duration upload_time(const Transfer& t) {
  mlock(t.host(), t.size());
  const auto start = Clock::now();
  GPUTIME_CHECK(cudaMemcpy(t.device(), t.host(), t.size(), cudaMemcpyHostToDevice));
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const auto stop = Clock::now();
  munlock(t.host(), t.size());
  return stop - start;
}

/// Returns how long a copy from the device to pinned memory takes.
gputime::Duration download_time(const Transfer& t) {
  const auto start = Clock::now();
  const gputime::PinnedBuffer<std::uint8_t> pinned(t.size());
  GPUTIME_CHECK(cudaMemcpy(pinned.data(), t.device(), t.size(), cudaMemcpyDeviceToHost));
  const auto stop = Clock::now();
  std::copy(pinned.begin(), pinned.end(), t.host());
  return stop - start;
}

/// Returns how long an asynchronous copy takes, in either direction.
gputime::Duration async_time(const Transfer& t) {
  const auto start = Clock::now();
  GPUTIME_CHECK(cudaMemcpyAsync(t.to(), t.from(), t.size(), t.direction(), t.stream()));
  const auto stop = Clock::now();
  GPUTIME_CHECK(cudaStreamSynchronize(t.stream()));
  return stop - start;
}

/// Returns the latency and the bandwidth of the link, in one direction.
Link measure_link(const Transfer& t) {
  const auto typical_time = [&](gputime::Bytes size) {
    gputime::Samples times;
    for (int run = 0; run < 3; ++run) {
      const auto start = Clock::now();
      GPUTIME_CHECK(cudaMemcpy(t.to(), t.from(), size.count(), t.direction()));
      times.add(Clock::now() - start);
    }
    return times.median();
  };
  const gputime::Bytes size(4096);
  const gputime::Duration time = typical_time(size);
  return {.latency = time, .bandwidth = size / time};
}

/// On your own: returns what pinning costs, and what a copy costs with and without it.
SavingCosts saving_costs([[maybe_unused]] const Snapshot& snapshot) {
  // Write this one from nothing.
  return {};
}
