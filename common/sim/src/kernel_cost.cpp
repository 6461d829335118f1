#include "kernel_cost.hpp"

#include <algorithm>
#include <cmath>

#include "runtime.hpp"

namespace sim {

Occupancy::Occupancy(const Machine::Device& model, dim3 grid, dim3 block)
    : blocks(std::uint64_t{grid.x} * grid.y * grid.z),
      threads_per_block(static_cast<int>(block.x * block.y * block.z + warpSize - 1) / warpSize *
                        warpSize),
      resident_per_sm(std::min(max_blocks_per_sm, model.threads_per_sm / threads_per_block)),
      resident(std::min<std::uint64_t>(blocks, resident_per_sm * model.sm_count)) {}

double traffic_ns(const Machine::Device& model, Cache& cache, std::span<const Traffic> arrays) {
  double bytes = 0;
  for (const Traffic& array : arrays) bytes += static_cast<double>(array.bytes);
  const auto cached = static_cast<double>(cache.pass_through(arrays));
  return cached / model.l2_gb_per_s + (bytes - cached) / model.memory_gb_per_s;
}

KernelCost cost_of(const Machine::Device& model, const Occupancy& occupancy,
                   const DeclaredWork& work) {
  const auto blocks = static_cast<double>(occupancy.blocks);

  // The SM with the most blocks finishes last, so the time is flat until every SM has one. With
  // few threads, an SM is limited by how long one operation takes and not by how many it can do.
  const double on_busiest_sm = std::ceil(blocks / model.sm_count);
  const double per_block =
      work.operations_per_thread * occupancy.threads_per_block / model.sm_operations_per_ns;
  const double one_thread = work.operations_per_thread * model.operation_latency_ns;
  // The last block runs partly alone, with no other to fill the gaps between its operations.
  const double gaps = std::max(0.0, one_thread - per_block) / 2;
  const double arithmetic = std::max(one_thread, on_busiest_sm * per_block + gaps);

  // It takes a quarter of the SMs to keep the memory busy.
  const double memory = work.traffic_ns / std::min(1.0, 4 * blocks / model.sm_count);

  const double starting_blocks = (on_busiest_sm - 1) * model.block_ns;
  const double total = std::max({arithmetic, memory, starting_blocks});
  if (total <= 0) return {};
  return {total, blocks * per_block / model.sm_count / total, work.traffic_ns / total};
}

}  // namespace sim
