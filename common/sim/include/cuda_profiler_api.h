// No profiler can watch the simulated device, so these do what they do on a card with none.
#pragma once

#include <driver_types.h>

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
