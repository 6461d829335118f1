// Stream capture: work becomes the nodes of a graph, and calls that can't be part of one spoil it.
// The functions here end the API call in progress if it breaks a rule.
#pragma once

#include "api.hpp"
#include "graph.hpp"

namespace sim {

struct Capture {
  Graph graph;
  cudaStreamCaptureMode mode;
  const Caller* thread;
  std::vector<StreamPtr> streams;  ///< The one in which it began, and then those that were forked.
  bool spoiled = false;
  bool ended = false;
};

void begin_capture(const StreamPtr& stream, cudaStreamCaptureMode mode);

/// Gives the graph of the capture that began in `stream`.
GraphPtr end_capture(const StreamPtr& stream);

/// Ends a capture with no result, and lets its streams run work again.
void drop_capture(Capture& capture);

/// The capture that keeps `stream` from use: only a legacy stream has one, in a blocking stream.
CapturePtr capture_in_the_way(const Stream& stream);

/// The stream in which the call in progress is to queue work, or to capture it.
StreamPtr stream_for_work(cudaStream_t handle);

/// Queues an operation. If the stream is being captured, adds a node and returns null.
OperationPtr submit(const StreamPtr& stream, Body body,
                    const std::vector<OperationPtr>& also_after = {});

/// Lets `stream` wait for an event, where one or both are part of a capture.
void wait_in_capture(const StreamPtr& stream, const Event& event);

/// Spoils `capture` and refuses the call, unless that is null.
void forbid_in(const CapturePtr& capture, cudaError_t error = cudaErrorStreamCaptureUnsupported);

/// For calls that CUDA calls "potentially unsafe": only a relaxed capture lets them be.
void forbid_unless_relaxed();

/// For a call that waits for all the device's streams.
void forbid_on(const Device& device);

/// For a call that asks after the work before an event.
void forbid_if_captured(const Event& event);

}  // namespace sim
