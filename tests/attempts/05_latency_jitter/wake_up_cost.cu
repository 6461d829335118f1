#include "steps.hpp"

namespace {

struct Medians {
  Duration none;
  Duration control;
  Duration slept;
};

Duration median_after(void (*pause)(Duration), const Message& m, Duration gap, int count) {
  Samples times;
  for (int i = 0; i < count; ++i) {
    pause(gap);
    times.add(time_copy(m));
  }
  return times.median();
}

template <WakeUp (*Conclude)(Medians), void (*Control)(Duration) = stay_busy>
WakeUp experiment(const Message& m, Duration gap, int count) {
  return Conclude({median_after(carry_on, m, gap, count), median_after(Control, m, gap, count),
                   median_after(nap, m, gap, count)});
}

void keep_yielding(Duration gap) {
  for (const auto end = Clock::now() + gap; Clock::now() < end;) std::this_thread::yield();
}

WakeUp rightly(Medians t) { return {t.slept - t.control, t.control - t.none}; }
WakeUp blames_the_host(Medians t) { return {t.slept - t.none, Duration::zero()}; }
WakeUp swaps_the_sides(Medians t) { return {t.control - t.none, t.slept - t.control}; }
WakeUp has_one_baseline(Medians t) { return {t.slept - t.none, t.control - t.none}; }
WakeUp has_no_baseline(Medians t) { return {t.slept - t.control, t.control}; }

WakeUp waits_before_each_copy(const Message& m, Duration gap, int count) {
  return rightly({median_after(then_wait<carry_on>, m, gap, count),
                  median_after(then_wait<stay_busy>, m, gap, count),
                  median_after(then_wait<nap>, m, gap, count)});
}

const frame::Attempts<decltype(wake_up_cost)> wake_up_cost_attempts(
    "wake_up_cost",
    {{"measures one pause after the other", frame::passes, experiment<rightly>},
     {"yields in its busy wait", frame::passes, experiment<rightly, keep_yielding>},
     {"always blames the host", "wrong_side_blamed", experiment<blames_the_host>},
     {"swaps the sides", "wrong_side_blamed", experiment<swaps_the_sides>},
     {"sleeps in its control too", "wrong_side_blamed", experiment<rightly, nap>},
     {"holds both against no pause", "counted_twice", experiment<has_one_baseline>},
     {"leaves the copy in", "baseline_counted", experiment<has_no_baseline>},
     {"returns a constant", "work_skipped",
      [](const Message&, Duration, int) {
        return WakeUp{std::chrono::microseconds(90), Duration::zero()};
      }},
     {"waits for the device before each copy", frame::passes, waits_before_each_copy}});

}  // namespace

WakeUp wake_up_cost(const Message& message, Duration gap, int count) {
  return wake_up_cost_attempts.chosen()(message, gap, count);
}
