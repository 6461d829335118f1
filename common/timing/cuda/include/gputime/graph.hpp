/// @file
/// Owners of CUDA graphs.
#pragma once

#include <gputime/check.hpp>
#include <gputime/handle.hpp>

namespace gputime {

/// Work that was written down and not run.
class Graph : public Handle<cudaGraph_t, cudaGraphDestroy> {
 public:
  /// Captures what `work()` queues in `stream`, which can't be the default stream. `work` must
  /// neither wait for the device nor allocate. Doesn't wait.
  template <class Work>
  Graph(cudaStream_t stream, Work work) : Handle(capture(stream, work)) {}

 private:
  template <class Work>
  static cudaGraph_t capture(cudaStream_t stream, Work& work) {
    GPUTIME_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    cudaGraph_t graph = nullptr;
    try {
      work();
    } catch (...) {
      // A capture that is left open makes every later wait fail.
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      cudaGetLastError();
      throw;
    }
    GPUTIME_CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
  }
};

/// A graph that is ready for `cudaGraphLaunch`. Making one is slow, and so is its first launch, so
/// keep both out of the timed region.
class GraphExec : public Handle<cudaGraphExec_t, cudaGraphExecDestroy> {
 public:
  /// Instantiates `graph`, which isn't needed afterwards. Doesn't wait.
  explicit GraphExec(cudaGraph_t graph) : Handle(instantiate(graph)) {}

 private:
  static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t runnable = nullptr;
    GPUTIME_CHECK(cudaGraphInstantiate(&runnable, graph));
    return runnable;
  }
};

}  // namespace gputime
