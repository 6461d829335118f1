/// @file
/// The host's share of a workload. Nothing here waits for a device.
#pragma once

#include <sched.h>

#include <cstddef>

namespace gputime {

/// Says that the calling thread has just moved `bytes` and done `operations`. It costs nothing on a
/// real machine; a model of one needs it to work out how long the work takes.
inline void declare_host_work([[maybe_unused]] std::size_t bytes,
                              [[maybe_unused]] double operations) {}

/// How many of a long loop's `declared` steps to compute: on a real machine, all. A model of one
/// takes the duration from the declared work, and may ask for as few as eight.
constexpr unsigned steps_to_compute(unsigned declared) { return declared; }

/// How many cores this process may use, which on a cluster is often fewer than the node has.
inline int host_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace gputime
