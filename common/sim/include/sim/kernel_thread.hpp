// What a running kernel knows about itself, and how it reaches the simulator.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>

namespace sim {

/// The device thread that is running. There is only ever one, so this is a plain global.
struct Cursor {
  uint3 thread{};
  uint3 block{};
  dim3 block_size;
  dim3 grid_size;
  std::uint64_t number = 0;         ///< How many threads of the launch have finished.
  std::uint64_t last_declarer = 0;  ///< The number of the last thread that declared work.
};
inline Cursor cursor;

/// One array that a launch reads or writes.
struct Traffic {
  const void* address;
  std::size_t bytes;
};

void declare_work(const Traffic* arrays, std::size_t array_count, double operations_per_thread);
void spin(std::uint64_t nanoseconds);
bool wait_for_flag(const volatile unsigned* flag, unsigned value, std::uint64_t patience_ns);
std::uint64_t device_nanoseconds();
long long device_cycles();
[[noreturn]] void trap();

/// Ends the program with a line that names the feature.
[[noreturn]] void not_simulated(const char* feature);

}  // namespace sim

inline constexpr const uint3& threadIdx = sim::cursor.thread;
inline constexpr const uint3& blockIdx = sim::cursor.block;
inline constexpr const dim3& blockDim = sim::cursor.block_size;
inline constexpr const dim3& gridDim = sim::cursor.grid_size;
inline constexpr int warpSize = 32;
