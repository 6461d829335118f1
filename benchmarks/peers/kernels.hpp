// The kernels that every tool in the benchmark times.
#pragma once

#include <cuda_runtime.h>

#include <array>

inline constexpr std::array kernel_names{"spin_2", "spin_10",    "spin_100", "spin_1000",
                                         "memory", "arithmetic", "tiny"};

extern "C" {

/// Allocates and fills the buffers, once.
void peer_prepare();

/// Queues the named kernel, or "empty". `size` scales its work, and is 1 except for compare().
void peer_launch(const char* name, double size, cudaStream_t stream);

/// Keeps the card busy for a fifth of a second and waits, so that every tool meets a warm card.
void peer_warm_card();
}
