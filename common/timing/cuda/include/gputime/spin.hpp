/// @file
/// A kernel of known duration, to hold a timer against.
#pragma once

#include <cuda_runtime.h>

#include <gputime/units.hpp>

namespace gputime {

/// Queues a one-thread kernel that runs for `time` on the device's clock. Does not wait, except
/// that the first launch of any kernel may wait for the device while its code is loaded.
/// @throws std::invalid_argument unless `time` is from 0 to 60 s.
void launch_spin(cudaStream_t stream, Duration time);

}  // namespace gputime
