// The simulator's version of this header: here declared work takes virtual time.
#pragma once

#include <cstddef>

namespace gputime {

/// Holds the calling thread for as long as one core of the simulated host needs for this work.
void declare_host_work(std::size_t bytes, double operations);

/// How many cores the simulated host has.
int host_cores();

}  // namespace gputime
