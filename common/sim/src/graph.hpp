// Graphs, and how the device works through one.
#pragma once

#include <driver_types.h>

#include "stream.hpp"

namespace sim {

struct Node {
  Body body;  ///< Null for a fill that was captured though it overruns its memory.
  NodeSet after;
  int branch = 0;  ///< The number of the forked stream that it came from, or 0 for the trunk.
  cudaEvent_t event = nullptr;  ///< What it records, if anything.
};

/// A node comes after all those that it depends on.
struct Graph {
  Device* device;
  std::vector<Node> nodes{};
};
using GraphPtr = std::shared_ptr<const Graph>;

/// What a cudaGraphExec_t stands for.
struct RunnableGraph {
  GraphPtr graph;
  bool uploaded = false;
  OperationPtr last_launch{};
};

/// Queues the whole graph as one operation. Its events count as recorded from now on.
OperationPtr enqueue_graph(const StreamPtr& stream, const GraphPtr& graph,
                           const std::vector<OperationPtr>& also_after);

}  // namespace sim
