#include <doctest/doctest.h>

#include <gputime/spin.hpp>
#include <gputime/stream.hpp>
#include <gputime/timers.hpp>
#include <limits>
#include <thread>

#include "margins.hpp"

using namespace gputime;
using namespace std::chrono_literals;

namespace {

__global__ void nothing() {}

void fail_a_launch(cudaStream_t stream) { nothing<<<1, 2048, 0, stream>>>(); }

}  // namespace

TEST_CASE("both timers read the length of a kernel of known duration") {
  const Stream stream;
  for (const Duration runs_for : {0ms, 1ms, 8ms}) {
    const auto work = [&] { launch_spin(stream, runs_for); };
    const Duration by_events = best_of_five([&] { return time_on_device(stream, work); });
    const Duration by_host = best_of_five([&] { return time_on_host(work); });
    INFO(to_string(runs_for), ": events ", to_string(by_events), ", host ", to_string(by_host));
    CHECK(is_close(by_events, runs_for));
    CHECK(is_close(by_host, runs_for));
  }
}

TEST_CASE("neither timer is billed for work that was queued before it") {
  const Stream stream;
  const auto work = [&] { launch_spin(stream, 1ms); };
  const Duration by_events = best_of_five([&] {
    launch_spin(stream, 5ms);
    return time_on_device(stream, work);
  });
  const Duration by_host = best_of_five([&] {
    launch_spin(stream, 5ms);
    return time_on_host(work);
  });
  INFO("events ", to_string(by_events), ", host ", to_string(by_host));
  CHECK(is_close(by_events, 1ms));
  CHECK(is_close(by_host, 1ms));
}

TEST_CASE("an event timer waits only when it is read, and can be used again") {
  const Stream stream;
  EventTimer timer(stream);
  const Duration to_queue = best_of_five([&] {
    const HostTimer host;
    timer.start();
    launch_spin(stream, 5ms);
    timer.stop();
    const Duration queued = host.elapsed();
    CHECK(timer.elapsed() >= 5ms - clock_allowance);
    CHECK(timer.elapsed() <= host.elapsed() + clock_allowance);
    return queued;
  });
  CHECK(to_queue < launch_allowance);
}

TEST_CASE("an event timer that was never started has no time to give") {
  const EventTimer timer(nullptr);
  CHECK_THROWS_AS((void)timer.elapsed(), CudaError);
}

TEST_CASE("a failed launch is an error, not a very fast kernel") {
  const Stream stream;
  CHECK_THROWS_AS(time_on_device(stream, [&] { fail_a_launch(stream); }), CudaError);
  CHECK_THROWS_AS(time_on_host([&] { fail_a_launch(stream); }), CudaError);
  CHECK_NOTHROW(time_on_host([&] { launch_spin(stream, 0ms); }));
}

TEST_CASE("the host's timer counts a sleep, and restarts from zero") {
  HostTimer timer;
  const Duration after_restart = best_of_five([&] {
    std::this_thread::sleep_for(2ms);
    CHECK(timer.elapsed() >= 2ms);
    timer.restart();
    return timer.elapsed();
  });
  CHECK(after_restart < launch_allowance);
}

TEST_CASE("a spin that would occupy the card is refused") {
  for (const double seconds : {-1e-9, 60.1, std::numeric_limits<double>::quiet_NaN()}) {
    CHECK_THROWS_AS(launch_spin(nullptr, Duration(seconds)), std::invalid_argument);
  }
}
