// What a captured graph holds, and how its launches behave.
#include <cmath>

#include "capture.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

__global__ void add_one(int* count) { ++*count; }

void store_one(cudaStream_t stream) { store(stream, bench().device, 1); }
void stay_busy(cudaStream_t stream) { keep_busy(stream); }
void count_up(cudaStream_t stream) { add_one<<<1, 1, 0, stream>>>(bench().device); }

std::string count() { return std::to_string(read_settled(bench().device)); }

// The time between the bench's events, in runs of the busy kernel.
std::string between_events() {
  float milliseconds = 0;
  const cudaError_t status = cudaEventElapsedTime(&milliseconds, bench().start, bench().stop);
  if (status != cudaSuccess) return name_of(status);
  return std::to_string(std::lround(milliseconds / busy_time.count())) + " x the kernel";
}

std::string time_of_launch(const Captured& graph) {
  graph.warm_up();
  must(cudaEventRecord(bench().start, bench().non_blocking));
  must(graph.launch());
  must(cudaEventRecord(bench().stop, bench().non_blocking));
  must(cudaEventSynchronize(bench().stop));
  return between_events();
}

// Two busy kernels, with the bench's events around the second.
Work timed_inside(unsigned flags) {
  return [flags](cudaStream_t stream) {
    keep_busy(stream);
    must(cudaEventRecordWithFlags(bench().start, stream, flags));
    keep_busy(stream);
    must(cudaEventRecordWithFlags(bench().stop, stream, flags));
  };
}

void record_outside() {
  must(cudaEventRecord(bench().start, bench().non_blocking));
  must(cudaEventRecord(bench().stop, bench().non_blocking));
  must(cudaDeviceSynchronize());
}

std::string copies_through(int* host) {
  const Bench& b = bench();
  host[0] = 1;
  host[1] = 0;
  const Captured graph([&](cudaStream_t stream) {
    must(cudaMemcpyAsync(b.device, host, sizeof(int), cudaMemcpyHostToDevice, stream));
    must(cudaMemcpyAsync(b.other_device, b.device, sizeof(int), cudaMemcpyDefault, stream));
    must(cudaMemcpyAsync(host + 1, b.other_device, sizeof(int), cudaMemcpyDeviceToHost, stream));
  });
  host[0] = 2;
  graph.warm_up();
  return nodes_in(graph.graph()) + (host[1] == 2 ? ", read at launch" : ", not read at launch");
}

void add_contents(Suite& suite) {
  suite.rule(Basis::promised, "captured work runs at each launch of its graph, and only then");
  suite.add("graph/runs_at_each_launch", [] {
    write_settled(bench().device, 0);
    const Captured graph(count_up);
    std::string seen = count();
    must(cudaGraphUpload(graph.runnable(), bench().non_blocking));
    seen += ", " + count();
    for (int launch = 0; launch < 3; ++launch) must(graph.launch());
    return seen + ", " + count();
  });
  suite.add("graph/arguments", [] {
    int value = 1;
    const Captured graph([&](cudaStream_t stream) { store(stream, bench().device, value); });
    value = 2;
    graph.warm_up();
    return read_settled(bench().device) == value ? "read at launch" : "copied at capture";
  });
  suite.add("graph/pinned_copies", [] { return copies_through(bench().pinned); });
  suite.add("graph/memset_and_host_function", [] {
    write_settled(bench().device, 1);
    int calls = 0;
    const Captured graph([&](cudaStream_t stream) {
      must(cudaMemsetAsync(bench().device, 0, small_size, stream));
      must(cudaLaunchHostFunc(
          stream, [](void* data) { ++*static_cast<int*>(data); }, &calls));
    });
    graph.warm_up();
    graph.warm_up();
    return nodes_in(graph.graph()) + ", " + count() + ", " + std::to_string(calls) + " calls";
  });
  suite.add("graph/other_forms_of_instantiation", [] {
    write_settled(bench().device, 0);
    cudaGraphExec_t with_log = nullptr;
    cudaGraphExec_t with_flags = nullptr;
    {
      const Captured graph(count_up);
      must(cudaGraphInstantiate(&with_log, graph.graph(), nullptr, nullptr, 0));
      must(cudaGraphInstantiateWithFlags(&with_flags, graph.graph(), 0));
    }
    // Each outlives its graph, and a launch outlives it in turn.
    keep_busy(bench().non_blocking);
    for (cudaGraphExec_t runnable : {with_log, with_flags}) {
      must(cudaGraphLaunch(runnable, bench().non_blocking));
      must(cudaGraphExecDestroy(runnable));
    }
    return count();
  });
  suite.add("graph/null_handles", [] {
    cudaGraphExec_t runnable = nullptr;
    return name_of(cudaGraphInstantiate(&runnable, nullptr)) + ", " +
           name_of(cudaGraphLaunch(nullptr, bench().non_blocking)) + ", " +
           name_of(cudaGraphDestroy(nullptr)) + ", " + name_of(cudaGraphExecDestroy(nullptr));
  });

  suite.rule(Basis::driver, "a copy of pageable memory can be captured too");
  suite.add("graph/pageable_copies", [] { return copies_through(bench().pageable); });
}

void add_order(Suite& suite) {
  suite.rule(Basis::promised, "a graph's launch is one operation in its stream");
  const auto add_behind = [&](const std::string& name, cudaStream_t Bench::*busy,
                              cudaStream_t Bench::*stream) {
    suite.add("graph/" + name, [=] {
      const Captured graph(store_one);
      graph.warm_up();
      return order_behind(bench().*busy, bench().*stream,
                          [&] { return graph.launch(bench().*stream); });
    });
  };
  add_behind("behind_its_stream", &Bench::non_blocking, &Bench::non_blocking);
  add_behind("behind_another_stream", &Bench::non_blocking, &Bench::other_non_blocking);
  add_behind("in_legacy_behind_blocking", &Bench::blocking, &Bench::legacy);
  suite.add("graph/two_kernels_in_a_row", [] {
    return time_of_launch(Captured([](cudaStream_t stream) {
      keep_busy(stream);
      keep_busy(stream);
    }));
  });
  suite.add("graph/behind_its_own_last_launch", [] {
    const Captured graph(stay_busy);
    graph.warm_up();
    must(cudaEventRecord(bench().start, bench().non_blocking));
    must(graph.launch());
    must(graph.launch(bench().other_non_blocking));
    must(cudaEventRecord(bench().stop, bench().other_non_blocking));
    must(cudaDeviceSynchronize());
    return between_events();
  });

  suite.rule(Basis::driver, "a graph's branches overlap, and its calls don't wait for the device");
  suite.add("graph/two_branches", [] {
    return time_of_launch(Captured([](cudaStream_t stream) {
      must(link(stream, bench().other_non_blocking));
      keep_busy(stream);
      keep_busy(bench().other_non_blocking);
      must(link(bench().other_non_blocking, stream));
    }));
  });
  suite.add("graph/from_capture_to_destruction", [] {
    return waits_behind(bench().non_blocking, [] { return Captured(store_one).launch(); });
  });
  suite.add("graph/upload", [] {
    const Captured graph(store_one);
    return waits_behind(bench().non_blocking,
                        [&] { return cudaGraphUpload(graph.runnable(), bench().non_blocking); });
  });
}

void add_events_inside(Suite& suite) {
  suite.rule(Basis::promised, "an event is a node that each launch records only if it is external");
  suite.add("graph/external_events", [] {
    const Captured graph(timed_inside(cudaEventRecordExternal));
    graph.warm_up();
    must(graph.launch());
    const std::string early = name_of(cudaEventQuery(bench().stop));
    must(cudaEventSynchronize(bench().stop));
    return nodes_in(graph.graph()) + ", " + early + ", " + between_events();
  });

  suite.rule(Basis::driver,
             "a plain event that was captured has no time until it is recorded anew");
  suite.add("graph/plain_events", [] {
    record_outside();
    const Captured graph(timed_inside(cudaEventRecordDefault));
    graph.warm_up();
    return nodes_in(graph.graph()) + ", " + between_events();
  });
  const auto add_use = [&](const std::string& name, const Call& use) {
    suite.add("graph/plain_events/" + name, [use] {
      const Captured graph(timed_inside(cudaEventRecordDefault));
      return name_of(use());
    });
  };
  add_use("query", [] { return cudaEventQuery(bench().stop); });
  add_use("synchronize", [] { return cudaEventSynchronize(bench().stop); });
  add_use("stream_wait", [] { return cudaStreamWaitEvent(bench().non_blocking, bench().stop); });
  suite.add("graph/plain_events/recorded_anew", [] {
    const Captured graph(timed_inside(cudaEventRecordDefault));
    record_outside();
    return between_events();
  });
  suite.add("graph/external_events/before_a_launch", [] {
    record_outside();
    const Captured graph(timed_inside(cudaEventRecordExternal));
    const std::string asked = name_of(cudaEventQuery(bench().stop));
    return asked + ", " + between_events();
  });
  suite.add("graph/external_events/outside_a_capture", [] {
    return name_of(
        cudaEventRecordWithFlags(bench().stop, bench().non_blocking, cudaEventRecordExternal));
  });
}

}  // namespace

void add_graphs(Suite& suite) {
  add_contents(suite);
  add_order(suite);
  add_events_inside(suite);
}

}  // namespace conformance
