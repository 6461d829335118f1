#include "steps.hpp"

namespace {

template <Duration (*TimeOne)(const Message&, Duration)>
Samples repeat(const Message& m, Duration gap, int count) {
  Samples times;
  for (int i = 0; i < count; ++i) times.add(TimeOne(m, gap));
  return times;
}

template <void (*Pause)(Duration)>
Duration after(const Message& m, Duration gap) {
  Pause(gap);
  return time_copy(m);
}

Duration by_events(const Message& m, Duration gap) {
  const gputime::Event start;
  const gputime::Event stop;
  nap(gap);
  cudaEventRecord(start, m.stream());
  queue(m);
  cudaEventRecord(stop, m.stream());
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return gputime::Milliseconds(milliseconds);
}

Duration by_blocking_copy(const Message& m, Duration gap) {
  nap(gap);
  const auto start = Clock::now();
  cudaMemcpy(m.on_host(), m.on_device(), m.bytes(), cudaMemcpyDeviceToHost);
  return Clock::now() - start;
}

Samples warms_up(const Message& m, Duration gap, int count) {
  repeat<after<carry_on>>(m, gap, 4);
  return repeat<after<nap>>(m, gap, count);
}

Duration subtracts_the_gap(const Message& m, Duration gap) {
  const auto start = Clock::now();
  after<nap>(m, gap);
  return Clock::now() - start - gap;
}

template <bool Waits>
Duration stops_early(const Message& m, Duration gap) {
  nap(gap);
  const auto start = Clock::now();
  queue(m);
  const auto stop = Clock::now();
  if (Waits) cudaStreamSynchronize(m.stream());
  return stop - start;
}

Duration warms_up_after_the_pause(const Message& m, Duration gap) {
  after<nap>(m, gap);
  return time_copy(m);
}

const frame::Attempts<decltype(latencies)> latencies_attempts(
    "latencies",
    {{"uses events", frame::passes, repeat<by_events>},
     {"uses a blocking copy", frame::passes, repeat<by_blocking_copy>},
     {"pauses in a busy wait", frame::passes, repeat<after<stay_busy>>},
     {"warms up", frame::passes, warms_up},
     {"subtracts the gap", "overshoot_counted", repeat<subtracts_the_gap>},
     {"deletes the pause", "gap_skipped", repeat<after<carry_on>>},
     {"waits after reading the clock", "clock_stopped_early", repeat<stops_early<true>>},
     {"never waits", "clock_stopped_early", repeat<stops_early<false>>},
     {"takes one sample", "wrong_count",
      [](const Message& m, Duration gap, int) { return repeat<after<nap>>(m, gap, 1); }},
     {"waits for the device after the pause", frame::passes, repeat<after<then_wait<nap>>>},
     {"warms up after each pause", "gap_skipped", repeat<warms_up_after_the_pause>}});

}  // namespace

Samples latencies(const Message& message, Duration gap, int count) {
  return latencies_attempts.chosen()(message, gap, count);
}
