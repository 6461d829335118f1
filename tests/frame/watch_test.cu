#include <doctest/doctest.h>

#include <frame/probe.cuh>
#include <frame/watch.hpp>
#include <gputime/buffer.hpp>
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
