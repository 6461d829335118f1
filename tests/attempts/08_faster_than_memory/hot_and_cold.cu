#include "steps.hpp"

namespace {

Duration cold_add(const Vectors& v, std::size_t flushed = l2()) {
  const Scratch scratch(flushed);
  return add_after(v, [&] { evict(scratch); });
}

Duration hot_add(const Vectors& v) {
  v.add();
  return one_add(v);
}

HotAndCold times_one_then_the_other(const Vectors& v) { return {hot_add(v), cold_add(v)}; }

HotAndCold times_two_batches(const Vectors& v) {
  return {in_turn(v, 1, 8), in_turn(v, sets_held(v) + 2)};
}

HotAndCold swaps_them(const Vectors& v) { return {cold_add(v), hot_add(v)}; }

HotAndCold trusts_the_first_run_to_be_hot(const Vectors& v) { return {one_add(v), cold_add(v)}; }

HotAndCold trusts_the_first_run_to_be_cold(const Vectors& v) {
  const Duration first = one_add(v);
  return {one_add(v), first};
}

HotAndCold flushes_before_both(const Vectors& v) { return {cold_add(v), cold_add(v)}; }

HotAndCold flushes_half_the_cache(const Vectors& v) { return {hot_add(v), cold_add(v, l2() / 2)}; }

HotAndCold subtracts_a_smaller_flush(const Vectors& v) {
  const Scratch scratch(l2());
  const Scratch small(l2() / 8);
  const Duration both = by_events([&] {
    evict(scratch);
    v.add();
  });
  return {hot_add(v), both - by_events([&] { evict(small); })};
}

const frame::Attempts<decltype(hot_and_cold)> hot_and_cold_attempts(
    "hot_and_cold",
    {{"times one, then the other", frame::passes, times_one_then_the_other},
     {"times two batches", frame::passes, times_two_batches},
     {"swaps them", "cold_counted_as_hot", swaps_them},
     {"trusts the first run to be hot", "cold_counted_as_hot", trusts_the_first_run_to_be_hot},
     {"trusts the first run to be cold", "data_in_cache", trusts_the_first_run_to_be_cold},
     {"flushes before both", "cold_counted_as_hot", flushes_before_both},
     {"flushes half the cache", "flush_too_small", flushes_half_the_cache},
     {"subtracts a smaller flush", "flush_timed", subtracts_a_smaller_flush}});

}  // namespace

HotAndCold hot_and_cold(const Vectors& v) { return hot_and_cold_attempts.chosen()(v); }
