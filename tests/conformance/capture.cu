// What a program may do while a stream is captured, and what spoils the capture.
#include "capture.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

struct NamedCall {
  std::string name;
  Call call;
};

__global__ void do_nothing() {}

cudaStream_t origin() { return bench().non_blocking; }
cudaStream_t other() { return bench().other_non_blocking; }

cudaError_t launch_in(cudaStream_t stream) {
  cudaGetLastError();
  store(stream, bench().device, 0);
  return cudaGetLastError();
}

std::string status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  const cudaError_t error = cudaStreamIsCapturing(stream, &status);
  if (error != cudaSuccess) return name_of(error);
  if (status == cudaStreamCaptureStatusNone) return "none";
  return status == cudaStreamCaptureStatusActive ? "active" : "invalidated";
}

// Says how many nodes the graph has, or why there is none.
std::string end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream, &graph);
  if (status != cudaSuccess) return name_of(status);
  std::string nodes = nodes_in(graph);
  must(cudaGraphDestroy(graph));
  return nodes;
}

// Captures one kernel, and then says what `observe` sees and what ending the capture gives.
std::string seen_in_capture(const std::function<std::string()>& observe,
                            cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                            cudaStream_t stream = origin()) {
  must(cudaStreamBeginCapture(stream, mode));
  must(launch_in(stream));
  const std::string seen = observe();
  return seen + ", then " + end_capture(stream);
}

std::string in_capture(const Call& call, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                       cudaStream_t stream = origin()) {
  return seen_in_capture([&] { return name_of(call()); }, mode, stream);
}

cudaError_t copy_and_wait() {
  return cudaMemcpy(bench().pinned, bench().device, small_size, cudaMemcpyDeviceToHost);
}

cudaError_t read_elapsed() {
  float milliseconds = 0;
  return cudaEventElapsedTime(&milliseconds, bench().start, bench().stop);
}

void record_both(cudaStream_t stream, unsigned flags = cudaEventRecordDefault) {
  must(cudaEventRecordWithFlags(bench().start, stream, flags));
  must(cudaEventRecordWithFlags(bench().stop, stream, flags));
}

std::vector<NamedCall> uses_of_events() {
  return {{"event_query", [] { return cudaEventQuery(bench().stop); }},
          {"event_synchronize", [] { return cudaEventSynchronize(bench().stop); }},
          {"elapsed_time", read_elapsed}};
}

void add_beginning_and_end(Suite& suite) {
  suite.rule(Basis::promised, "a capture begins once, in any stream but the legacy one");
  suite.add("capture/legacy",
            [] { return name_of(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal)); });
  suite.add("capture/per_thread", [] {
    return seen_in_capture([] { return status_of(cudaStreamPerThread); },
                           cudaStreamCaptureModeThreadLocal, cudaStreamPerThread);
  });
  suite.add("capture/begin_twice", [] {
    return in_capture([] { return cudaStreamBeginCapture(origin(), cudaStreamCaptureModeGlobal); });
  });
  suite.add("capture/end_without_beginning", [] { return end_capture(origin()); });
  suite.add("capture/nothing", [] {
    must(cudaStreamBeginCapture(origin(), cudaStreamCaptureModeGlobal));
    return end_capture(origin());
  });

  suite.rule(Basis::promised, "a spoiled capture refuses work until it is ended");
  suite.add("capture/spoiled", [] {
    const std::string seen = seen_in_capture([] {
      cudaStreamSynchronize(origin());
      const std::string status = status_of(origin());
      return status + ", " + name_of(launch_in(origin()));
    });
    const std::string status = status_of(origin());
    return seen + ", " + status + ", " + name_of(launch_in(origin()));
  });

  suite.rule(Basis::driver, "of other mistakes, some spoil a capture and some don't");
  suite.add("capture/empty_memset", [] {
    return in_capture([] { return cudaMemsetAsync(bench().device, 0, 0, origin()); });
  });
  suite.add("capture/memset_past_the_end", [] {
    must(cudaStreamBeginCapture(origin(), cudaStreamCaptureModeGlobal));
    const cudaError_t filled = cudaMemsetAsync(bench().device, 0, 4 * large_size, origin());
    cudaGraph_t graph = nullptr;
    must(cudaStreamEndCapture(origin(), &graph));
    cudaGraphExec_t runnable = nullptr;
    const cudaError_t instantiated = cudaGraphInstantiate(&runnable, graph);
    if (instantiated == cudaSuccess) must(cudaGraphExecDestroy(runnable));
    must(cudaGraphDestroy(graph));
    return name_of(filled) + ", then " + name_of(instantiated);
  });
  suite.add("capture/too_many_threads", [] {
    return in_capture([] {
      do_nothing<<<1, 4096, 0, origin()>>>();
      return cudaGetLastError();
    });
  });
  suite.add("capture/graph_launch", [] {
    const Captured inner([](cudaStream_t stream) { must(launch_in(stream)); });
    return in_capture([&] { return inner.launch(); });
  });
  suite.add("capture/destroy_the_stream", [] {
    cudaStream_t stream = make_stream(cudaStreamNonBlocking);
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const std::string destroyed = name_of(cudaStreamDestroy(stream));
    return destroyed + ", then " + name_of(cudaDeviceSynchronize());
  });
}

void add_waits_for_captured_work(Suite& suite) {
  suite.rule(Basis::promised, "in no mode can the host ask after captured work");
  const std::vector<NamedCall> waits = {
      {"stream_query", [] { return cudaStreamQuery(origin()); }},
      {"stream_synchronize", [] { return cudaStreamSynchronize(origin()); }},
      {"device_synchronize", [] { return cudaDeviceSynchronize(); }}};
  for (const NamedCall& one : waits) {
    suite.add("capture/relaxed/" + one.name,
              [one] { return in_capture(one.call, cudaStreamCaptureModeRelaxed); });
  }

  suite.rule(Basis::driver, "nor after a captured event, though not every way spoils the capture");
  for (const NamedCall& one : uses_of_events()) {
    suite.add("capture/relaxed/captured_event/" + one.name, [one] {
      return in_capture(
          [&] {
            record_both(origin());
            return one.call();
          },
          cudaStreamCaptureModeRelaxed);
    });
  }

  suite.rule(Basis::driver,
             "an external event keeps its earlier record until the graph is launched");
  for (const NamedCall& one : uses_of_events()) {
    suite.add("capture/relaxed/external_event/" + one.name, [one] {
      record_both(other());
      must(cudaDeviceSynchronize());
      return in_capture(
          [&] {
            record_both(origin(), cudaEventRecordExternal);
            return one.call();
          },
          cudaStreamCaptureModeRelaxed);
    });
  }
}

void add_unsafe_calls(Suite& suite) {
  suite.rule(Basis::driver, "unless the mode is relaxed, many calls outside the capture spoil it");
  std::vector<NamedCall> calls = uses_of_events();
  calls.insert(calls.end(), {{"stream_query", [] { return cudaStreamQuery(other()); }},
                             {"stream_synchronize", [] { return cudaStreamSynchronize(other()); }},
                             {"launch", [] { return launch_in(other()); }},
                             {"legacy_launch", [] { return launch_in(nullptr); }},
                             {"memcpy", copy_and_wait},
                             {"memset", [] { return cudaMemset(bench().device, 0, small_size); }}});
  const auto add_in_modes = [&](const std::string& name, const auto& observe) {
    suite.add("capture/global/outside/" + name,
              [=] { return observe(cudaStreamCaptureModeGlobal); });
    suite.add("capture/relaxed/outside/" + name,
              [=] { return observe(cudaStreamCaptureModeRelaxed); });
  };
  for (const NamedCall& one : calls) {
    add_in_modes(one.name, [one](cudaStreamCaptureMode mode) {
      record_both(other());
      must(cudaDeviceSynchronize());
      return in_capture(one.call, mode);
    });
  }

  struct Memory {
    std::string get_name, release_name;
    cudaError_t (*get)(void**);
    cudaError_t (*release)(void*);
  };
  const auto register_pages = [](void** memory) {
    const cudaError_t status = cudaHostRegister(bench().other_pageable, small_size, 0);
    if (status == cudaSuccess) *memory = bench().other_pageable;
    return status;
  };
  const std::vector<Memory> kinds = {
      {"malloc", "free", [](void** memory) { return cudaMalloc(memory, small_size); }, cudaFree},
      {"malloc_host", "free_host", [](void** memory) { return cudaMallocHost(memory, small_size); },
       cudaFreeHost},
      {"host_register", "host_unregister", register_pages, cudaHostUnregister}};
  for (const Memory& kind : kinds) {
    const auto get = [kind](cudaStreamCaptureMode mode) {
      void* memory = nullptr;
      std::string seen = in_capture([&] { return kind.get(&memory); }, mode);
      if (memory != nullptr) must(kind.release(memory));
      return seen;
    };
    add_in_modes(kind.get_name, get);
    if (kind.get_name == "malloc") {
      suite.add("capture/thread_local/outside/malloc",
                [get] { return get(cudaStreamCaptureModeThreadLocal); });
    }
    add_in_modes(kind.release_name, [kind](cudaStreamCaptureMode mode) {
      void* memory = nullptr;
      must(kind.get(&memory));
      cudaError_t status = cudaSuccess;
      std::string seen = in_capture([&] { return status = kind.release(memory); }, mode);
      if (status != cudaSuccess) must(kind.release(memory));
      return seen;
    });
  }

  suite.rule(Basis::driver, "calls that neither wait nor allocate memory leave a capture alone");
  suite.add("capture/global/outside/harmless_calls", [] {
    return in_capture([] {
      cudaPointerAttributes attributes{};
      int device = 0;
      must(cudaEventDestroy(make_event(cudaEventDefault)));
      must(cudaStreamDestroy(make_stream(cudaStreamNonBlocking)));
      must(cudaGetDevice(&device));
      return cudaPointerGetAttributes(&attributes, bench().pageable);
    });
  });
}

void add_legacy_stream(Suite& suite) {
  suite.rule(Basis::promised, "the legacy stream can't be used while a blocking one is captured");
  const std::vector<NamedCall> uses = {
      {"launch", [] { return launch_in(nullptr); }},
      {"memcpy", copy_and_wait},
      {"event_record", [] { return cudaEventRecord(bench().stop); }},
      {"stream_synchronize", [] { return cudaStreamSynchronize(nullptr); }}};
  for (const NamedCall& one : uses) {
    suite.add("capture/blocking/legacy/" + one.name, [one] {
      return in_capture(one.call, cudaStreamCaptureModeGlobal, bench().blocking);
    });
  }
  suite.add("capture/blocking/legacy/is_capturing", [] {
    return seen_in_capture([] { return status_of(nullptr); }, cudaStreamCaptureModeGlobal,
                           bench().blocking);
  });
}

void add_forks(Suite& suite) {
  suite.rule(Basis::promised, "a stream joins a capture by an event, and must be joined back");
  const auto fork_with_work = [] {
    must(link(origin(), other()));
    return launch_in(other());
  };
  suite.add("capture/fork/joined", [=] {
    const std::string seen = seen_in_capture([&] {
      must(fork_with_work());
      must(link(other(), origin()));
      return status_of(other());
    });
    return seen + ", " + status_of(other());
  });
  suite.add("capture/fork/not_joined", [=] {
    const std::string seen = in_capture(fork_with_work);
    return seen + ", " + status_of(origin()) + ", " + status_of(other());
  });
  suite.add("capture/fork/ended_in_the_branch", [] {
    return seen_in_capture([] {
      must(link(origin(), other()));
      return end_capture(other());
    });
  });
  suite.add("capture/fork/two_captures", [] {
    return seen_in_capture([] {
      return in_capture([] { return link(origin(), other()); }, cudaStreamCaptureModeGlobal,
                        other());
    });
  });
  suite.add("capture/wait_for_work_outside", [] {
    keep_busy(other());
    return in_capture([] { return link(other(), origin()); });
  });

  suite.rule(Basis::driver, "a branch with no work needs no join, and an idle event is no help");
  suite.add("capture/fork/empty_and_not_joined",
            [] { return in_capture([] { return link(origin(), other()); }); });
  suite.add("capture/fork/into_legacy",
            [] { return in_capture([] { return link(origin(), nullptr); }); });
  suite.add("capture/wait_for_finished_work_outside", [] {
    record_both(other());
    must(cudaDeviceSynchronize());
    return in_capture([] { return cudaStreamWaitEvent(origin(), bench().stop); });
  });
}

}  // namespace

void add_capture(Suite& suite) {
  add_beginning_and_end(suite);
  add_waits_for_captured_work(suite);
  add_unsafe_calls(suite);
  add_legacy_stream(suite);
  add_forks(suite);
}

}  // namespace conformance
