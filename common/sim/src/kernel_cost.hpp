// How long a launch's declared work takes.
#pragma once

#include <sim/launch.hpp>

#include "cache.hpp"
#include "machine.hpp"

namespace sim {

/// How a launch spreads over the SMs.
struct Occupancy {
  Occupancy(const Machine::Device& model, dim3 grid, dim3 block);

  std::uint64_t blocks;
  int threads_per_block;  ///< Rounded up to whole warps.
  int resident_per_sm;
  std::uint64_t resident;  ///< How many of its blocks are on the device at once.
};

struct DeclaredWork {
  double traffic_ns = 0;  ///< The time for its bytes, if it had enough blocks.
  double operations_per_thread = 0;
};

struct KernelCost {
  double nanoseconds = 0;
  double sm_share = 0;      ///< How much of the device's arithmetic it uses meanwhile.
  double memory_share = 0;  ///< How much of the memory's bandwidth.
};

/// Passes the arrays through the cache. Returns how long that takes: what the cache held moves at
/// its rate, and the rest at the memory's.
double traffic_ns(const Machine::Device& model, Cache& cache, std::span<const Traffic> arrays);

KernelCost cost_of(const Machine::Device& model, const Occupancy& occupancy,
                   const DeclaredWork& work);

}  // namespace sim
