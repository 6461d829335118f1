#include <sim/kernel_thread.hpp>
#include <utility>

#include "capture.hpp"

using namespace sim;

namespace {

template <class Handle, class Value>
Value& find_in(std::map<Handle, Value>& known, Handle handle) {
  current_device();
  const auto found = known.find(handle);
  require(found != known.end());
  return found->second;
}

void spend_on_nodes(const Graph& graph, double microseconds_each) {
  spend_us(runtime().machine.host.other_call_us +
           microseconds_each * static_cast<double>(graph.nodes.size()));
}

void instantiate(cudaGraphExec_t* runnable, cudaGraph_t handle, unsigned long long flags) {
  const GraphPtr graph = find_in(runtime().graphs, handle);
  require(runnable != nullptr);
  for (const Node& node : graph->nodes) require(node.body != nullptr);
  if (flags != 0) not_simulated("a flag for a graph's instantiation");
  spend_on_nodes(*graph, runtime().machine.graph.instantiate_node_us);
  *runnable = runtime().new_handle<cudaGraphExec_t>();
  runtime().runnable_graphs.emplace(*runnable, RunnableGraph{graph});
}

// Returns the stream, in which the graph can now be launched.
StreamPtr upload(cudaGraphExec_t handle, cudaStream_t stream) {
  RunnableGraph& runnable = find_in(runtime().runnable_graphs, handle);
  StreamPtr found = stream_for_work(stream);
  forbid_in(found->capture);
  if (found->device != runnable.graph->device) not_simulated("a graph on several devices");
  if (!std::exchange(runnable.uploaded, true)) {
    spend_on_nodes(*runnable.graph, runtime().machine.graph.upload_node_us);
  }
  return found;
}

template <class Handle, class Value>
void destroy(std::map<Handle, Value>& known, Handle handle) {
  current_device();
  spend_on_call();
  require(known.erase(handle) == 1);
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_on_call();
    begin_capture(found, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_on_call();
    if (graph != nullptr) *graph = nullptr;
    GraphPtr captured = end_capture(found);
    if (graph == nullptr) return;
    *graph = runtime().new_handle<cudaGraph_t>();
    runtime().graphs.emplace(*graph, std::move(captured));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_on_call();
    require(status != nullptr);
    require(!capture_in_the_way(*found), cudaErrorStreamCaptureImplicit);
    *status = !found->capture           ? cudaStreamCaptureStatusNone
              : found->capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                        : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call(__func__, [&] {
    spend_on_call();
    require(count != nullptr);
    if (nodes != nullptr) not_simulated("a list of a graph's nodes");
    *count = find_in(runtime().graphs, graph)->nodes.size();
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api_call(__func__, [&] { instantiate(runnable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api_call(__func__, [&] { instantiate(runnable, graph, flags); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t runnable, cudaStream_t stream) {
  return api_call(__func__, [&] {
    upload(runnable, stream);
    spend_on_call();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamPtr found = upload(runnable, stream);
    spend_us(runtime().machine.graph.launch_call_us);
    // Another thread may run whenever time passes, so the graph is looked up again each time.
    const RunnableGraph before = find_in(runtime().runnable_graphs, runnable);
    std::vector<OperationPtr> after = found->device->before_load;
    if (before.last_launch) after.push_back(before.last_launch);
    const OperationPtr launch = enqueue_graph(found, before.graph, after);
    find_in(runtime().runnable_graphs, runnable).last_launch = launch;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call(__func__, [&] { destroy(runtime().graphs, graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  return api_call(__func__, [&] { destroy(runtime().runnable_graphs, runnable); });
}
