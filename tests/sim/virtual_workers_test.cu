#include <algorithm>
#include <gputime/host_work.hpp>
#include <gputime/workers.hpp>
#include <mutex>
#include <thread>
#include <vector>

#include "support.hpp"

using namespace std::chrono_literals;
using gputime::run_workers;
using gputime::StartLine;

namespace {

// The time that each worker takes for a copy of 4 MiB, started together.
std::vector<double> copy_times(const std::vector<int>& devices) {
  std::vector<double> times(devices.size());
  run_workers(static_cast<int>(devices.size()), [&](int worker, StartLine& line) {
    OK(cudaSetDevice(devices[worker]));
    char* const from = FreshDevice::pinned<char>(4 * mib);
    char* const to = FreshDevice::on_device<char>(4 * mib);
    const auto stream = FreshDevice::new_stream();
    line.wait();
    times[worker] = microseconds_of([&] {
      OK(cudaMemcpyAsync(to, from, 4 * mib, cudaMemcpyDefault, stream));
      while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
    });
  });
  return times;
}

}  // namespace

DEVICE_TEST("workers run in the order of virtual time, and leave the start line together") {
  std::vector<int> arrivals;
  std::vector<std::chrono::steady_clock::time_point> starts;
  run_workers(3, [&](int worker, StartLine& line) {
    std::this_thread::sleep_for((3 - worker) * 10ms);
    arrivals.push_back(worker);
    line.wait();
    starts.push_back(std::chrono::steady_clock::now());
  });
  CHECK(arrivals == std::vector{2, 1, 0});
  const auto [first, last] = std::minmax_element(starts.begin(), starts.end());
  CHECK(*last - *first < 1us);
}

DEVICE_TEST("the current device and the last error belong to a thread") {
  run_workers(4, [](int worker, StartLine& line) {
    OK(cudaSetDevice(worker));
    if (worker == 2) CHECK(cudaSetDevice(4) == cudaErrorInvalidDevice);
    line.wait();
    int device = -1;
    OK(cudaGetDevice(&device));
    CHECK(device == worker);
    CHECK(cudaGetLastError() == (worker == 2 ? cudaErrorInvalidDevice : cudaSuccess));
  });
}

DEVICE_TEST("devices 2 and 3 share a link, and two workers on one device take turns") {
  const double alone = 4 * mib / 12e3;
  const std::vector<double> apart = copy_times({0, 1, 2, 3});
  CHECK(apart[0] == about(alone));
  CHECK(apart[1] == about(alone));
  CHECK(apart[2] == about(2 * alone));
  CHECK(apart[3] == about(2 * alone));
  const std::vector<double> together = copy_times({0, 0});
  CHECK(std::min(together[0], together[1]) == about(alone));
  CHECK(std::max(together[0], together[1]) == about(2 * alone));
}

DEVICE_TEST("host work is as parallel as the host has cores") {
  const auto time_for = [](int workers) {
    return microseconds_of(
        [&] { run_workers(workers, [](int, StartLine&) { gputime::declare_host_work(0, 2e8); }); });
  };
  CHECK(time_for(1) == about(100'000));
  CHECK(time_for(gputime::host_cores()) == about(100'000));
  CHECK(time_for(3 * gputime::host_cores()) == about(300'000));
}

DEVICE_TEST("a worker may hold a lock while virtual time passes") {
  std::mutex mutex;
  const double time = microseconds_of([&] {
    run_workers(3, [&](int, StartLine&) {
      const std::lock_guard lock(mutex);
      std::this_thread::sleep_for(10ms);
    });
  });
  CHECK(time == about(30'000));
}
