// Capturing launches into a graph, as code that times launch cost does.
#include "bench.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

// Says what `call` gives in the middle of a capture, and then what ending the capture gives.
std::string during_capture(cudaStream_t stream, const Call& call) {
  must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  store(stream, bench().device, 0);
  const std::string seen = name_of(call());
  cudaGraph_t graph = nullptr;
  const cudaError_t end = cudaStreamEndCapture(stream, &graph);
  if (end == cudaSuccess) must(cudaGraphDestroy(graph));
  return seen + ", then " + name_of(end);
}

}  // namespace

void add_graphs(Suite& suite) {
  suite.rule(Basis::promised, "captured work runs only when its graph is launched, in its turn");
  suite.add("graph/capture_then_launch", [] {
    const Bench& b = bench();
    write_settled(b.device, 0);
    cudaGraph_t graph = nullptr;
    must(cudaStreamBeginCapture(b.non_blocking, cudaStreamCaptureModeGlobal));
    store(b.non_blocking, b.device, 1);
    must(cudaStreamEndCapture(b.non_blocking, &graph));
    cudaGraphExec_t runnable = nullptr;
    must(cudaGraphInstantiate(&runnable, graph, 0));
    const Call launch = [&] { return cudaGraphLaunch(runnable, b.non_blocking); };

    std::string seen = read_settled(b.device) == 0 ? "not run" : "run";
    must(launch());
    seen += read_settled(b.device) == 0 ? ", not run, " : ", run, ";
    seen += waits_behind(b.non_blocking, launch) + ", ";
    must(cudaDeviceSynchronize());
    seen += order_behind(b.non_blocking, b.non_blocking, launch);
    must(cudaGraphExecDestroy(runnable));
    must(cudaGraphDestroy(graph));
    return seen;
  });

  suite.rule(Basis::promised, "the legacy stream can't be captured, and a wait spoils a capture");
  suite.add("graph/capture_legacy",
            [] { return name_of(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal)); });
  suite.add("graph/stream_synchronize_in_capture", [] {
    cudaStream_t stream = bench().non_blocking;
    return during_capture(stream, [&] { return cudaStreamSynchronize(stream); });
  });
  suite.add("graph/device_synchronize_in_capture", [] {
    return during_capture(bench().non_blocking, [] { return cudaDeviceSynchronize(); });
  });
  suite.add("graph/legacy_launch_in_blocking_capture", [] {
    return during_capture(bench().blocking, [] {
      store(nullptr, bench().device, 0);
      return cudaGetLastError();
    });
  });
}

}  // namespace conformance
