#include "shared.hpp"

namespace {

Duration save(const Snapshot& s, void* to) { return time_copy(to, s.state(), s.bytes()); }

SavingCosts allocates(const Snapshot& s) {
  Pinned pinned;
  const Duration pinning = by_host_clock([&] { pinned = Pinned(s.bytes()); });
  save(s, s.saved());
  return {pinning, save(s, s.saved()), save(s, pinned.data())};
}

SavingCosts takes_the_fastest(const Snapshot& s) {
  const auto pin = [&] {
    const auto start = Clock::now();
    return while_registered(s.saved(), s.bytes(), [&] { return Clock::now() - start; });
  };
  const auto copy = [&] { return repeat(2, [&] { return save(s, s.saved()); }).min(); };
  return {repeat(2, pin).min(), copy(), while_registered(s.saved(), s.bytes(), copy)};
}

SavingCosts has_no_warm_up(const Snapshot& s) {
  const Duration first = save(s, s.saved());
  SavingCosts costs = allocates(s);
  costs.pageable = first;
  return costs;
}

SavingCosts pins_for_each_copy(const Snapshot& s) {
  SavingCosts costs = allocates(s);
  costs.pinned += costs.pinning;
  return costs;
}

SavingCosts locks_the_pages(const Snapshot& s) {
  save(s, s.saved());
  const Duration pageable = save(s, s.saved());
  const Duration locking = by_host_clock([&] { mlock(s.saved(), s.bytes()); });
  return {locking, pageable, save(s, s.saved())};
}

SavingCosts saves_one_byte_first(const Snapshot& s) {
  time_copy(s.saved(), s.state(), 1);
  return has_no_warm_up(s);
}

const frame::Attempts<decltype(saving_costs)> saving_costs_attempts(
    "saving_costs",
    {{"allocates pinned memory", frame::passes, allocates},
     {"takes the faster of two", frame::passes, takes_the_fastest},
     {"reports the first pageable copy", "first_touch_counted", has_no_warm_up},
     {"bills the pinned copy for the pinning", "pinning_counted", pins_for_each_copy},
     {"pins with mlock", "not_pinned", locks_the_pages},
     {"warms up with one byte", "first_touch_counted", saves_one_byte_first}});

}  // namespace

SavingCosts saving_costs(const Snapshot& snapshot) {
  return saving_costs_attempts.chosen()(snapshot);
}
