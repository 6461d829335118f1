#include "steps.hpp"

namespace {

Bytes last_above(const RateAt& rate_at, Rate peak, Bytes cache, Bytes (*next)(Bytes, Bytes)) {
  Bytes last;
  for (Bytes size = cache / 16; size <= 2 * cache; size = next(size, cache)) {
    if (rate_at(size) > peak) last = size;
  }
  return last;
}

Bytes steps_up_by_tenths(const RateAt& rate_at, Rate peak, Bytes cache) {
  return last_above(rate_at, peak, cache, [](Bytes size, Bytes) { return size * 11 / 10; });
}

Bytes steps_up_evenly(const RateAt& rate_at, Rate peak, Bytes cache) {
  return last_above(rate_at, peak, cache, [](Bytes size, Bytes l2) { return size + l2 / 40; });
}

Bytes doubles(const RateAt& rate_at, Rate peak, Bytes cache) {
  return last_above(rate_at, peak, cache, [](Bytes size, Bytes) { return 2 * size; });
}

Bytes bisect(const RateAt& rate_at, Rate peak, Bytes fast, Bytes slow) {
  for (int i = 0; i < 8; ++i) {
    const Bytes middle = (fast + slow) / 2;
    (rate_at(middle) > peak ? fast : slow) = middle;
  }
  return fast;
}

Bytes doubles_then_bisects(const RateAt& rate_at, Rate peak, Bytes cache) {
  const Bytes fast = doubles(rate_at, peak, cache);
  return fast == Bytes() ? fast : bisect(rate_at, peak, fast, 2 * fast);
}

Bytes only_bisects(const RateAt& rate_at, Rate peak, Bytes cache) {
  return bisect(rate_at, peak, cache / 16, 2 * cache);
}

Bytes stops_at_the_first_slow_size(const RateAt& rate_at, Rate peak, Bytes cache) {
  Bytes size = cache / 16;
  while (rate_at(size) > peak) size = size * 21 / 20;
  return size;
}

Bytes looks_only_inside_the_cache(const RateAt& rate_at, Rate peak, Bytes cache) {
  return steps_up_by_tenths(rate_at, peak, cache / 2);
}

Bytes finds_the_fastest(const RateAt& rate_at, Rate /*peak*/, Bytes cache) {
  Bytes best = cache / 16;
  for (Bytes size = best; size <= 2 * cache; size = size * 21 / 20) {
    if (rate_at(size) > rate_at(best)) best = size;
  }
  return best;
}

const frame::Attempts<decltype(cliff)> cliff_attempts(
    "cliff",
    {{"steps up by tenths", frame::passes, steps_up_by_tenths},
     {"steps up evenly", frame::passes, steps_up_evenly},
     {"doubles, then bisects", frame::passes, doubles_then_bisects},
     {"doubles", "cliff_missed", doubles},
     {"only bisects", "cliff_invented", only_bisects},
     {"stops at the first slow size", "small_adds_taken_for_cliff", stops_at_the_first_slow_size},
     {"looks only inside the cache", "cliff_missed", looks_only_inside_the_cache},
     {"finds the fastest size", "cliff_missed", finds_the_fastest},
     {"takes 60% of the L2", "cliff_assumed",
      [](const RateAt&, Rate, Bytes cache) { return cache * 3 / 5; }}});

}  // namespace

Bytes cliff(const RateAt& rate_at, Rate peak, Bytes cache) {
  return cliff_attempts.chosen()(rate_at, peak, cache);
}
