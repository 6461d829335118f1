#include <gputime/device.hpp>

#include "steps.hpp"

namespace {

double scaled(Bytes size, double factor) { return static_cast<double>(size.count()) * factor; }
Bytes times(Bytes size, double factor) { return Bytes(std::llround(scaled(size, factor))); }

/// The rate of reading `footprint` over and over, until half of the array's size has moved.
Rate rate_at(const Rig& rig, Bytes footprint) {
  const int passes = static_cast<int>(scaled(rig.array_size(), 0.5) / scaled(footprint, 1));
  const Duration time = with_head_start(
      rig, [&] { rig.read(footprint); }, [&] { rig.read(footprint, passes); });
  return passes * footprint / time;
}

Range<Bytes> all_sizes(const Rig& rig) {
  rate_at(rig, rig.array_size() / 48);
  return {rig.array_size() / 48, rig.array_size() / 4};
}

/// Narrows down the size at which the rate falls below `factor` times that of the largest size.
Range<Bytes> bisect(const Rig& rig, double factor, double width) {
  Range<Bytes> range = all_sizes(rig);
  const Rate threshold = factor * rate_at(rig, range.high);
  while (range.high > times(range.low, 1 + width)) {
    const Bytes middle = (range.low + range.high) / 2;
    (rate_at(rig, middle) > threshold ? range.low : range.high) = middle;
  }
  return range;
}

Range<Bytes> coarse_then_fine(const Rig& rig) {
  Bytes size = all_sizes(rig).low;
  const Rate threshold = (rate_at(rig, size) + rate_at(rig, rig.array_size() / 4)) / 2;
  for (const double step : {1.8, 1.15, 1.025}) {
    while (times(size, step) < rig.array_size() / 4 &&
           rate_at(rig, times(size, step)) > threshold) {
      size = times(size, step);
    }
  }
  return {size, times(size, 1.025)};
}

Range<Bytes> sweeps_in_even_steps(const Rig& rig) {
  const Bytes step(2048);
  Bytes size = all_sizes(rig).low;
  const Rate slow = rate_at(rig, rig.array_size() / 4);
  while (rate_at(rig, size + step) > 1.2 * slow) size = size + step;
  return {size, size + step};
}

Range<Bytes> takes_the_first_slower_read(const Rig& rig) {
  const auto time = [&](Bytes size) { return by_events([&] { rig.read(size, 64); }); };
  Bytes size = all_sizes(rig).low;
  const Duration first = time(size);
  while (time(size) < 1.2 * first) size = times(size, 1.02);
  return {size, times(size, 1.02)};
}

Range<Bytes> asks_the_device(const Rig& /*rig*/) {
  const Bytes size = std::max(gputime::current_device_facts().l2_cache, Bytes(1));
  return {size, size};
}

const frame::Attempts<decltype(cache_size)> cache_size_attempts(
    "cache_size", {{"bisects on the memory's rate", frame::passes,
                    [](const Rig& rig) { return bisect(rig, 1.3, 0.03); }},
                   {"coarse steps, then fine", frame::passes, coarse_then_fine},
                   {"sweeps in even steps", "over_budget", sweeps_in_even_steps},
                   {"gives all sizes", "too_wide", all_sizes},
                   {"looks at time and not rate", "misses_truth", takes_the_first_slower_read},
                   {"has a threshold that nothing reaches", "misses_truth",
                    [](const Rig& rig) { return bisect(rig, 10, 0.03); }},
                   {"asks the device", "work_skipped", asks_the_device}});

}  // namespace

Range<Bytes> cache_size(const Rig& rig) { return cache_size_attempts.chosen()(rig); }
