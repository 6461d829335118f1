// What the cases on graphs share.
#pragma once

#include "bench.hpp"

namespace conformance {

using Work = std::function<void(cudaStream_t)>;

/// What `work` queues in the bench's non-blocking stream, as a graph that is ready to launch.
class Captured {
 public:
  explicit Captured(const Work& work) {
    must(cudaStreamBeginCapture(bench().non_blocking, cudaStreamCaptureModeGlobal));
    work(bench().non_blocking);
    must(cudaStreamEndCapture(bench().non_blocking, &graph_));
    must(cudaGraphInstantiate(&runnable_, graph_));
  }
  Captured(const Captured&) = delete;
  Captured& operator=(const Captured&) = delete;
  ~Captured() {
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  [[nodiscard]] cudaGraph_t graph() const { return graph_; }
  [[nodiscard]] cudaGraphExec_t runnable() const { return runnable_; }
  [[nodiscard]] cudaError_t launch(cudaStream_t stream = bench().non_blocking) const {
    return cudaGraphLaunch(runnable_, stream);
  }
  /// Pays what only the first launch costs, and waits.
  void warm_up() const {
    must(launch());
    must(cudaDeviceSynchronize());
  }

 private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

inline std::string nodes_in(cudaGraph_t graph) {
  std::size_t count = 0;
  must(cudaGraphGetNodes(graph, nullptr, &count));
  return std::to_string(count) + (count == 1 ? " node" : " nodes");
}

/// Makes later work in `second` wait for what is in `first` now.
inline cudaError_t link(cudaStream_t first, cudaStream_t second) {
  static auto* const event = make_event(cudaEventDisableTiming);
  must(cudaEventRecord(event, first));
  return cudaStreamWaitEvent(second, event);
}

}  // namespace conformance
