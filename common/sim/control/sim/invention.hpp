// Machines that a seed invents. This folder is not on the include path of a simulated program:
// whoever sets the riddle adds it to their own.
#pragma once

#include <cstdint>

namespace sim {

/// What differs from one invented machine to the next, and no device query tells.
struct Invention {
  double launch_us;        ///< How long a launch keeps the host. The device always keeps up.
  double small_copy_us;    ///< From the call of a tiny pinned copy until a wait for it returns.
  double link_gb_per_s;    ///< Of pinned copies, either way.
  double memory_gb_per_s;  ///< Of the device's memory.
  double l2_gb_per_s;      ///< Of its cache.
  int l2_kib;              ///< The cache's capacity.
  int sm_count;            ///< How many SMs it has.
  int threads_per_sm;      ///< A multiple of 64. Queries do tell this one.
};

/// The machine that belongs to `seed`. It changes nothing.
Invention invent(std::uint64_t seed);

/// Waits for every device, and turns it into that machine, with noise from the same seed. Memory,
/// streams and events stay. Caches are empty, and no kernel has been loaded.
void switch_to_invented(std::uint64_t seed);

}  // namespace sim
