#include <doctest/doctest.h>

#include <frame/probe.cuh>
#include <frame/watch.hpp>
#include <gputime/buffer.hpp>
#include <gputime/graph.hpp>
#include <gputime/stream.hpp>
#include <thread>

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;

// Only lower bounds and order are asserted: a busy machine can lengthen anything.
constexpr Duration clock_tick = 5us;

__global__ void probed(unsigned label) { frame::probe(label); }

}  // namespace

TEST_CASE("each launch runs for the time planted for its label and its turn") {
  const frame::Plant plant{
      .kernel = [](unsigned label, unsigned nth) { return (nth == 0 ? 3ms : 1ms) * (label + 1); },
      .labels = 2,
      .launches = 2};
  const Journal journal = frame::watch(plant, [] {
    for (const unsigned label : {0U, 1U, 0U, 0U}) probed<<<3, 32>>>(label);
  });
  REQUIRE(journal.kernels.size() == 4);
  CHECK(journal.kernels[1].blocks == 3);
  CHECK(journal.kernels[1].threads_per_block == 32);
  CHECK(journal.kernel_times(0)[0] >= 3ms - clock_tick);
  CHECK(journal.kernel_times(0)[2] >= 1ms - clock_tick);
  CHECK(journal.kernel_times(1)[0] >= 6ms - clock_tick);
  CHECK(journal.device_work().start >= journal.function.start);
  CHECK(journal.device_work().length() >= 11ms - clock_tick);
}

TEST_CASE("a failed launch leaves no run, and its error does not outlive the watch") {
  const Journal journal = frame::watch(frame::kernel_runs_for(1ms), [] { probed<<<1, 4096>>>(0); });
  CHECK(journal.kernels.empty());
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("copies are recorded with their real direction and memory, and take the planted time") {
  const gputime::DeviceBuffer<char> device(256);
  const gputime::PinnedBuffer<char> pinned(256);
  std::vector<char> pageable(256, 'x');
  const gputime::Stream stream;
  const frame::Plant plant{.copy = [](const Call&, const auto&) { return 2ms; }};
  const Journal journal = frame::watch(plant, [&] {
    cudaMemcpy(device.data(), pageable.data(), 256, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    cudaMemcpyAsync(pinned.data(), device.data(), 256, cudaMemcpyDeviceToHost, stream);
  });
  const Call in = journal.copies(cudaMemcpyHostToDevice).at(0);
  const Call out = journal.copies(cudaMemcpyDeviceToHost).at(0);
  CHECK_FALSE(in.pinned);
  CHECK(in.on_host.length() >= 2ms - clock_tick);
  CHECK(out.pinned);
  CHECK(out.stream == stream.get());
  CHECK(out.on_device.length() >= 2ms - clock_tick);
  CHECK(pinned[255] == 'x');
}

TEST_CASE("clock reads and sleeps are recorded, and a polling loop is one call") {
  const Journal journal = frame::watch({}, [] {
    const auto until = std::chrono::steady_clock::now() + 1ms;
    while (std::chrono::steady_clock::now() < until) {
    }
    std::this_thread::sleep_for(1ms);
  });
  REQUIRE(journal.calls.size() == 2);
  CHECK(journal.calls[0].kind == Call::Kind::read_clock);
  CHECK(journal.calls[0].on_host.length() >= 1ms);
  CHECK(journal.calls[1].kind == Call::Kind::sleep);
}

TEST_CASE("a workload can keep the host busy without a trace in the journal") {
  frame::Span busy;
  const Journal journal = frame::watch({}, [&] {
    busy = frame::keep_host_busy(1ms);
    cudaDeviceSynchronize();
  });
  CHECK(busy.length() >= 1ms);
  REQUIRE(journal.calls.size() == 1);
  CHECK(journal.calls[0].on_host.start >= busy.end);
}

TEST_CASE("a graph's calls are recorded and can be slowed, and its kernels run at each launch") {
  const gputime::Stream stream;
  frame::Plant plant = frame::kernel_runs_for(1ms);
  plant.host = [](const Call& call, const auto&) -> Duration {
    return call.kind == Call::Kind::instantiate ? 3ms : 0ms;
  };
  const Journal journal = frame::watch(plant, [&] {
    const gputime::GraphExec graph(gputime::Graph(stream, [&] { probed<<<1, 1, 0, stream>>>(0); }));
    cudaGraphUpload(graph, stream);
    cudaGraphLaunch(graph, stream);
    cudaGraphLaunch(graph, stream);
  });
  std::vector<Call::Kind> kinds;
  for (const Call& call : journal.calls) kinds.push_back(call.kind);
  using Kind = Call::Kind;
  REQUIRE(kinds == std::vector{Kind::begin_capture, Kind::end_capture, Kind::instantiate,
                               Kind::upload_graph, Kind::launch_graph, Kind::launch_graph});
  CHECK(journal.calls[2].on_host.length() >= 3ms);
  CHECK(journal.calls[2].graph != nullptr);
  CHECK(journal.calls[2].graph == journal.calls[5].graph);
  REQUIRE(journal.kernels.size() == 2);
  CHECK(journal.kernel_times()[1] >= 1ms - clock_tick);
}

TEST_CASE("a planted copy spoils no capture, and takes its time when its graph is launched") {
  const gputime::DeviceBuffer<char> device(256);
  const gputime::PinnedBuffer<char> pinned(256);
  const gputime::Stream stream;
  const auto copy_in = [&] {
    GPUTIME_CHECK(cudaMemcpyAsync(device.data(), pinned.data(), 256, cudaMemcpyDefault, stream));
  };
  const frame::Plant plant{.copy = [](const Call&, const auto&) { return 2ms; }};
  const Journal journal = frame::watch(plant, [&] {
    const gputime::Graph never_launched(stream, copy_in);
    const gputime::GraphExec graph(gputime::Graph(stream, copy_in));
    cudaGraphLaunch(graph, stream);
    copy_in();
  });
  const std::vector<Call> copies = journal.copies(cudaMemcpyHostToDevice);
  REQUIRE(copies.size() == 3);
  CHECK(copies[0].captured);
  CHECK(copies[0].on_device.length() == Duration::zero());
  CHECK(copies[1].on_device.length() >= 2ms - clock_tick);
  CHECK_FALSE(copies[2].captured);
}

TEST_CASE("a blocking copy during a capture ends as it would with no plant") {
  const gputime::DeviceBuffer<char> device(256);
  const gputime::PinnedBuffer<char> pinned(256);
  cudaStream_t stream = nullptr;
  GPUTIME_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto outcome = [&] {
    cudaGraph_t graph = nullptr;
    GPUTIME_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const cudaError_t copied = cudaMemcpy(device.data(), pinned.data(), 256, cudaMemcpyDefault);
    const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
    if (ended == cudaSuccess) cudaGraphDestroy(graph);
    return std::pair(copied, ended);
  };
  const auto unwatched = outcome();
  cudaGetLastError();
  frame::watch({.copy = [](const Call&, const auto&) { return 1ms; }},
               [&] { CHECK(outcome() == unwatched); });
  GPUTIME_CHECK(cudaStreamDestroy(stream));
}
