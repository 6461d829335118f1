// Lab 12. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;

/// On your own: how long one launch keeps the host.
Range<Duration> launch_cost([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}

/// On your own: how long the smallest copy takes, until the host knows.
Range<Duration> link_latency([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}

/// On your own: the rate at which bytes cross the link.
Range<Rate> link_bandwidth([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}

/// On your own: the rate at which a kernel reads from memory.
Range<Rate> memory_bandwidth([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}

/// On your own: the largest footprint that stays in the cache.
Range<Bytes> cache_size([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}

/// On your own: how many blocks are on the device at once.
Range<int> blocks_to_fill([[maybe_unused]] const Rig& rig) {
  // Write this one from nothing.
  return {};
}
