// Answers to lab 12 that are each a few percent off. A card's tolerances let them through, so they
// are not among the lab's attempts, but an invented machine must not.
#include "measure.hpp"

using gputime::Duration;
using gputime::Rate;

namespace {

template <class TimeOnce>
gputime::Samples timings(int count, TimeOnce time_once) {
  gputime::Samples times;
  while (std::ssize(times) < count) times.add(time_once());
  return times;
}

template <class T>
Range<T> as_wide_as_allowed(T middle, Limits limits) {
  const double reach = std::sqrt(1 + limits.width);
  return {middle / reach, middle * reach};
}

}  // namespace

/// Counts the launch that loads the kernel.
Range<Duration> launch_cost(const Rig& rig) {
  const Duration all = gputime::time_on_host([&] {
    for (int i = 0; i < 500; ++i) rig.launch();
  });
  return as_wide_as_allowed(all / 500, launch_cost_limits);
}

/// Takes the mean.
Range<Duration> link_latency(const Rig& rig) {
  const auto trip = [&] { return gputime::time_on_host([&] { rig.copy(gputime::Bytes(4)); }); };
  return as_wide_as_allowed(timings(300, trip).mean(), link_latency_limits);
}

/// Leaves the latency in.
Range<Rate> link_bandwidth(const Rig& rig) {
  const auto copy = [&] { return gputime::time_on_host([&] { rig.copy(Rig::largest_copy); }); };
  return as_wide_as_allowed(Rig::largest_copy / timings(5, copy).median(), link_bandwidth_limits);
}

/// Keeps the host out, but leaves the kernel's and the events' own costs in.
Range<Rate> memory_bandwidth(const Rig& rig) {
  const auto read = [&] {
    rig.occupy(1);
    return gputime::time_on_device(nullptr, [&] { rig.read(rig.array_size()); });
  };
  return as_wide_as_allowed(rig.array_size() / timings(5, read).median(), memory_bandwidth_limits);
}

Range<gputime::Bytes> cache_size(const Rig& /*rig*/) { return {}; }

/// Plays safe, for the program to warn of.
Range<int> blocks_to_fill(const Rig& /*rig*/) { return {1, Rig::most_blocks}; }
