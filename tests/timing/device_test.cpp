#include <doctest/doctest.h>

#include <gputime/buffer.hpp>
#include <gputime/device.hpp>
#include <gputime/timers.hpp>
#include <limits>

#include "margins.hpp"

using namespace gputime;
using namespace std::chrono_literals;

namespace {

DeviceFacts made_up_device() {
  DeviceFacts device;
  device.l2_cache = 10'000'000_B;
  device.peak_memory_bandwidth = Rate::from_gigabytes_per_second(1000);
  return device;
}

}  // namespace

TEST_CASE("every device's facts are those of some GPU") {
  for (int number = 0; number < device_count(); ++number) {
    const DeviceFacts device = device_facts(number);
    CAPTURE(device.name);
    CHECK(device.number == number);
    CHECK_FALSE(device.name.empty());
    CHECK(device.compute_major >= 5);
    CHECK(device.multiprocessors >= 1);
    CHECK(device.max_threads_per_block == 1024);
    CHECK(device.max_threads_per_sm >= device.max_threads_per_block);
    CHECK(device.l2_cache > 0_B);
    CHECK(device.memory > device.l2_cache);
    // Wide enough for any card, and narrow enough to catch kHz taken for Hz.
    CHECK(device.peak_memory_bandwidth > Rate::from_gigabytes_per_second(10));
    CHECK(device.peak_memory_bandwidth < Rate::from_gigabytes_per_second(50'000));
  }
}

TEST_CASE("the current device is the one that was last chosen") {
  const int last = device_count() - 1;
  GPUTIME_CHECK(cudaSetDevice(last));
  CHECK(current_device_facts().number == last);
  GPUTIME_CHECK(cudaSetDevice(0));
  CHECK(current_device_facts().number == 0);
}

TEST_CASE("an unknown device is refused by number") {
  CHECK_THROWS_WITH_AS(device_facts(-1), doctest::Contains("no device -1"), std::invalid_argument);
  CHECK_THROWS_AS(device_facts(device_count()), std::invalid_argument);
}

TEST_CASE("only what can't have come from the cache is held to the memory's peak") {
  const DeviceFacts device = made_up_device();
  CHECK_FALSE(why_impossible_in_memory(device, device.l2_cache, 1us).has_value());
  CHECK_FALSE(why_impossible_in_memory(device, 1'009'000'000_B, 1ms).has_value());
  CHECK(why_impossible_in_memory(device, 1'011'000'000_B, 1ms).value_or("possible") ==
        "964 MiB in 1.00 ms would be 1011 GB/s, and this device's memory peaks at 1000 GB/s");
}

TEST_CASE("a copy is held to the fastest link, even if it fits in the cache") {
  const DeviceFacts device = made_up_device();
  CHECK_FALSE(why_impossible_on_link(device, 440'000_B, 1us).has_value());
  CHECK(why_impossible_on_link(device, 460'000_B, 1us).value_or("").ends_with("450 GB/s"));
}

TEST_CASE("no work takes a time of zero, less or NaN") {
  for (const double seconds : {0.0, -1.0, std::numeric_limits<double>::quiet_NaN()}) {
    CHECK(why_impossible_in_memory(made_up_device(), 1_B, Duration(seconds)).has_value());
    CHECK(why_impossible_on_link(made_up_device(), 1_B, Duration(seconds)).has_value());
  }
}

TEST_CASE("a copy that was really timed is possible") {
  const DeviceFacts device = current_device_facts();
  const PinnedBuffer<char> host((16_MiB).count());
  const DeviceBuffer<char> there(host.size());
  const Duration time = best_of_five([&] {
    return time_on_host([&] {
      GPUTIME_CHECK(cudaMemcpyAsync(there.data(), host.data(), host.size(), cudaMemcpyDefault));
    });
  });
  CHECK(why_impossible_on_link(device, host.bytes(), time).value_or("possible") == "possible");
  // Milliseconds taken for microseconds.
  CHECK(why_impossible_on_link(device, host.bytes(), time / 1000).has_value());
}
