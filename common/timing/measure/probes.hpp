// The kernels that measure() launches for itself. Neither function waits.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace gputime::detail {

/// One stretch of time on both of the device's clocks.
struct ClockReading {
  std::uint64_t cycles;
  std::uint64_t nanoseconds;
  std::uint64_t tick_nanoseconds;
};

void launch_empty(cudaStream_t stream);
/// `reading` is in pinned memory.
void launch_clock_reading(cudaStream_t stream, ClockReading* reading);

}  // namespace gputime::detail
