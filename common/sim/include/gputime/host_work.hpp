// The simulator's version of this header: here declared work takes virtual time.
#pragma once

#include <cstddef>

namespace gputime {

/// Holds the calling thread for as long as one core of the simulated host needs for this work.
void declare_host_work(std::size_t bytes, double operations);

/// How many of a long loop's `declared` steps to compute. Here the declared work sets the duration,
/// so a few are enough, and every thread of a kernel has to run on one real core.
constexpr unsigned steps_to_compute(unsigned declared) { return declared < 8 ? declared : 8; }

/// How many cores the simulated host has.
int host_cores();

}  // namespace gputime
