// Lab 08. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

/// The size of the current device's L2 cache, in bytes.
std::size_t l2_bytes() {
  int device = 0;
  int bytes = 0;
  GPUTIME_CHECK(cudaGetDevice(&device));
  GPUTIME_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, device));
  return static_cast<std::size_t>(bytes);
}

/// Times what `work` queues in the default stream, by events. Waits for it.
template <class Work>
gputime::Duration time_of(Work work) {
  const gputime::Event start;
  const gputime::Event stop;
  GPUTIME_CHECK(cudaEventRecord(start));
  work();
  GPUTIME_CHECK(cudaEventRecord(stop));
  GPUTIME_CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return gputime::Milliseconds(milliseconds);
}

/// Returns the most that a memory with these attributes can move.
gputime::Rate memory_peak(MemoryAttributes memory) {
  const double hertz = 1e3 * memory.clock_kilohertz;
  const double bus_bytes = memory.bus_bits / 8.0;
  return gputime::Rate::from_bytes_per_second(hertz * bus_bytes);
}

/// Returns the rate at which an add moves data that comes from memory.
gputime::Rate memory_rate(const Vectors& v) {
  constexpr int adds = 20;
  v.add();
  const gputime::Duration time = time_of([&] {
    for (int i = 0; i < adds; ++i) v.add();
  });
  return adds * v.footprint() / time;
}

/// Returns the largest footprint at which repeated adds are faster than the memory's peak.
gputime::Bytes cliff(const RateAt& rate_at, gputime::Rate peak, gputime::Bytes cache) {
  const bool cache_helps = rate_at(cache / 3) > peak;
  return cache_helps ? cache : gputime::Bytes(0);
}

/// Returns the rate of adds that run back to back, each on cold data.
gputime::Rate batch_rate(const Vectors& v) {
  const std::vector<Vectors> sets = v.clones(2);
  const std::size_t adds = std::max<std::size_t>(20, sets.size());
  const gputime::Duration time = time_of([&] {
    for (std::size_t i = 0; i < adds; ++i) sets[i % sets.size()].add();
  });
  return adds * v.footprint() / time;
}

/// Returns how long an add usually runs on hot data, and how long on cold.
HotAndCold hot_and_cold(const Vectors& v) {
  const gputime::DeviceBuffer<std::byte> scratch(2 * l2_bytes());
  gputime::Samples hot;
  gputime::Samples cold;
  for (int i = 0; i < 7; ++i) {
    cold.add(time_of([&] {
      evict(scratch);
      v.add();
    }));
    hot.add(time_of([&] { v.add(); }));
  }
  return {.hot = hot.median(), .cold = cold.median()};
}

/// On your own: returns how long `find_motion` usually runs in the middle of a long video.
gputime::Duration frame_time([[maybe_unused]] const Camera& camera) {
  // Write this one from nothing.
  return {};
}
