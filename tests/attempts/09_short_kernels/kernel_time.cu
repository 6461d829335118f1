#include "shared.hpp"

namespace {

enum Timer { events, host_clock, gated_events };

template <class Work>
Duration read(const ShortKernel& k, Timer timer, Work work) {
  const auto once = [&] {
    if (timer == gated_events) return gated(k.stream(), work);
    return timer == events ? by_events(work, k.stream()) : by_host_clock(work);
  };
  return repeat(3, once).median();
}

Duration real(const ShortKernel& k, Timer timer, int count = 1) {
  return read(k, timer, launches_of(k, count)) / count;
}

Duration empty(const ShortKernel& k, Timer timer, int count = 1) {
  return read(k, timer, times(count, [&] { k.launch_empty(k.stream()); })) / count;
}

__global__ void nothing() {}

Duration own_empty(const ShortKernel& k) {
  return read(k, events, [&] { nothing<<<1, 1, 0, k.stream()>>>(); });
}

using K = const ShortKernel&;

const frame::Attempts<decltype(kernel_time)> kernel_time_attempts(
    "kernel_time",
    {{"uses the host clock for both", frame::passes,
      [](K k) { return real(k, host_clock) - empty(k, host_clock); }},
     {"gates both", frame::passes,
      [](K k) { return real(k, gated_events) - empty(k, gated_events); }},
     {"subtracts one batch from another", frame::passes,
      [](K k) { return real(k, events, 3) - empty(k, events, 3); }},
     {"only changes to the host clock", "floor_counted", [](K k) { return real(k, host_clock); }},
     {"only gates", "floor_counted", [](K k) { return real(k, gated_events); }},
     {"takes the floor with no launch", "floor_too_low",
      [](K k) { return real(k, events) - read(k, events, [] {}); }},
     {"takes the floor from its own kernel", "floor_too_low",
      [](K k) { return real(k, events) - own_empty(k); }},
     {"only batches", "floor_too_low", [](K k) { return real(k, events, 6); }},
     {"takes the host clock's floor from events", "floor_of_other_timer",
      [](K k) { return real(k, events) - empty(k, host_clock); }},
     {"takes the floor of events from the host clock", "floor_of_other_timer",
      [](K k) { return real(k, host_clock) - empty(k, events); }},
     {"subtracts a floor that it read somewhere", "floor_counted",
      [](K k) -> Duration { return real(k, events) - 6us; }},
     {"subtracts the wrong way round", "not_a_measurement",
      [](K k) { return empty(k, events) - real(k, events); }},
     {"returns the floor", "work_skipped", [](K k) { return empty(k, events); }}});

}  // namespace

Duration kernel_time(const ShortKernel& k) { return kernel_time_attempts.chosen()(k); }
