#include <cstring>
#include <gputime/buffer.hpp>
#include <gputime/device.hpp>
#include <gputime/spin.hpp>
#include <gputime/stream.hpp>
#include <memory>
#include <thread>

#include "calibrate.hpp"

namespace calibrate {
namespace {

using namespace gputime::literals;
using namespace std::chrono_literals;

constexpr Bytes tiny = 64_B;
constexpr Bytes large = 48_MiB;
constexpr Bytes largest_pageable = 192_MiB;

// One direction of the link, with buffers of its own.
class Direction {
  // Declared first, because the buffers need it.
  Bytes largest_ = gputime::current_device_facts().memory > 1_GiB ? largest_pageable : large;

 public:
  explicit Direction(bool to_device) : to_device_(to_device) {
    std::memset(pinned.data(), 1, large.count());
    std::memset(pageable.data(), 1, pageable.size());
  }

  void copy(void* on_host, Bytes size) const {
    void* const to = to_device_ ? on_device_.data() : on_host;
    const void* const from = to_device_ ? on_host : on_device_.data();
    GPUTIME_CHECK(cudaMemcpyAsync(to, from, size.count(), cudaMemcpyDefault, stream));
  }

  Samples time(int count, void* on_host, Bytes size) const {
    return sample_with_wait(count, [&] { copy(on_host, size); });
  }

  std::string field(const std::string& name) const {
    return std::string(to_device_ ? "link/to_device/" : "link/to_host/") + name;
  }

  gputime::Stream stream;
  gputime::PinnedBuffer<char> pinned{large.count()};
  gputime::PageableBuffer<char> pageable{largest_.count()};

 private:
  bool to_device_;
  gputime::DeviceBuffer<char> on_device_{largest_.count()};
};

// The largest copy from pageable memory that returns while a kernel holds up its stream.
Bytes staging_size(const Direction& in) {
  constexpr auto held_for = 20ms;
  Bytes fits;
  for (Bytes size = 4_KiB; size <= 16_MiB; size = size * 2) {
    gputime::launch_spin(in.stream, held_for);
    const gputime::HostTimer timer;
    in.copy(in.pageable.data(), size);
    const bool waited = timer.elapsed() > held_for * 0.9;
    GPUTIME_CHECK(cudaDeviceSynchronize());
    if (waited) break;
    fits = size;
  }
  return fits;
}

void measure_pageable(const Direction& way, Fields& fields) {
  const Duration fixed = way.time(200, way.pageable.data(), tiny).median();
  int index = 0;
  for (Bytes size = 12_KiB; size.count() <= way.pageable.size(); size = size * 4) {
    const std::string point = "pageable/" + std::to_string(index++);
    const Samples times = way.time(size < 4_MiB ? 51 : 5, way.pageable.data(), size);
    fields.set(way.field(point + "/kib"), static_cast<double>(size.count() >> 10));
    fields.set_rate(way.field(point + "/gb_per_s"), size, times.median() - fixed);
  }
}

// Returns the time that the bytes of a large pinned copy take.
Duration measure_direction(const Direction& way, Duration call_and_round_trip, Fields& fields) {
  const Duration fixed = way.time(500, way.pinned.data(), tiny).median();
  const Duration pinned = way.time(9, way.pinned.data(), large).median() - fixed;
  fields.set_us(way.field("latency_us"), fixed - call_and_round_trip);
  fields.set_rate(way.field("pinned_gb_per_s"), large, pinned);
  measure_pageable(way, fields);
  return pinned;
}

// In the simulator both copies slow down by one factor until the quicker ends. This solves for it.
void measure_both_ways(const Direction& in, const Direction& out, Duration quicker, Duration slower,
                       Fields& fields) {
  const Samples both = sample_with_wait(15, [&] {
    in.copy(in.pinned.data(), large);
    out.copy(out.pinned.data(), large);
  });
  const double slowdown = std::max(1.0, (both.median() - (slower - quicker)) / quicker);
  const Rate together = (large / quicker + large / slower) / slowdown;
  fields.set("link/both_ways_gb_per_s", std::max(together, large / quicker).gigabytes_per_second());
  fields.set("noise/rates", noise_reach(out.time(25, out.pinned.data(), large)));
}

void measure_first_touch(const Direction& out, Fields& fields) {
  const Samples untouched = sample(3, [&] {
    const auto fresh = std::make_unique_for_overwrite<char[]>(large.count());
    return gputime::time_on_host([&] { out.copy(fresh.get(), large); });
  });
  fields.set_rate("host/first_touch_gb_per_s", large,
                  untouched.median() - out.time(3, out.pageable.data(), large).median());
}

void measure_tail(const Samples& copies, Fields& fields) {
  const Duration usual = copies.median();
  Samples delays;
  for (const Duration time : copies) {
    if (time > 2 * usual) delays.add(time - usual);
  }
  // The simulator draws a delay evenly from a quarter of tail_us to all of it.
  constexpr double median_share = 0.625;
  const double chance = static_cast<double>(delays.size()) / static_cast<double>(copies.size());
  fields.set("noise/tail_chance", std::min(chance, 0.25));
  fields.set_us("noise/tail_us", delays.empty() ? Duration{} : delays.median() / median_share);
}

void measure_wake_up(const Direction& out, Duration usual, Fields& fields) {
  const auto extra_after = [&](Duration sleep) {
    const auto once = [&] {
      std::this_thread::sleep_for(sleep);
      const gputime::HostTimer timer;
      out.copy(out.pinned.data(), tiny);
      GPUTIME_CHECK(cudaDeviceSynchronize());
      return timer.elapsed();
    };
    return sample(11, once).median() - usual;
  };
  const Duration wake_up = extra_after(12ms);
  Duration long_sleep = 12ms;
  for (const Duration sleep : {250us, 500us, 1000us, 2000us, 3000us, 5000us, 8000us}) {
    if (extra_after(sleep) < wake_up / 2) continue;
    long_sleep = sleep;
    break;
  }
  fields.set_us("host/wake_up_us", wake_up);
  fields.set_us("host/long_sleep_us", long_sleep);
}

}  // namespace

void measure_link(Duration round_trip, Fields& fields) {
  const Direction in(true);
  const Direction out(false);
  const Duration call = sample_call(500, [&] { out.copy(out.pinned.data(), tiny); }).median();
  fields.set_us("host/copy_call_us", call);
  fields.set("link/staging_kib", static_cast<double>(staging_size(in).count() >> 10));

  const Duration time_in = measure_direction(in, call + round_trip, fields);
  const Duration time_out = measure_direction(out, call + round_trip, fields);
  measure_both_ways(in, out, std::min(time_in, time_out), std::max(time_in, time_out), fields);
  measure_first_touch(out, fields);

  const Samples small_copies = out.time(10'000, out.pinned.data(), tiny);
  measure_tail(small_copies, fields);
  measure_wake_up(out, small_copies.median(), fields);
}

}  // namespace calibrate
