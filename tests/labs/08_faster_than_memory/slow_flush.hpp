#pragma once

#include <cuda_runtime.h>

/// Queues a kernel that does nothing but run for the time planted for `label`.
void launch_slow_flush(unsigned label, cudaStream_t stream);
