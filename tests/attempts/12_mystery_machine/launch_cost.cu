#include "steps.hpp"

namespace {

Duration batch(const Rig& rig, int launches) {
  return gputime::time_on_host([&] {
    for (int i = 0; i < launches; ++i) rig.launch();
  });
}

Range<Duration> one_long_batch(const Rig& rig) {
  rig.launch();
  const gputime::HostTimer timer;
  for (int i = 0; i < 500; ++i) rig.launch();
  return around(timer.elapsed() / 500, 0.04);
}

Range<Duration> short_batches_until_time_is_up(const Rig& rig) {
  const gputime::HostTimer spent;
  Samples each;
  while (each.size() < 40 && spent.elapsed() < launch_cost_limits.budget * 0.9) {
    const gputime::HostTimer timer;
    for (int i = 0; i < 16; ++i) rig.launch();
    each.add(timer.elapsed() / 16);
  }
  return around(each.median(), 0.05);
}

Range<Duration> interval_of_batch_means(const Rig& rig) {
  rig.launch();
  const Samples means = repeat(35, [&] {
    GPUTIME_CHECK(cudaDeviceSynchronize());
    const gputime::HostTimer timer;
    for (int i = 0; i < 16; ++i) rig.launch();
    return timer.elapsed() / 16;
  });
  return {means.percentile(30) / 1.005, means.percentile(70) * 1.005};
}

Range<Duration> waits_after_each(const Rig& rig) {
  return around(repeat(200, [&] { return batch(rig, 1); }).median(), 0.05);
}

Range<Duration> times_the_device(const Rig& rig) {
  rig.launch();
  gputime::Gate gate;
  gputime::EventTimer timer(nullptr);
  gate.close(nullptr);
  timer.start();
  for (int i = 0; i < 200; ++i) rig.launch();
  timer.stop();
  gate.open();
  return around(timer.elapsed() / 200, 0.05);
}

Range<Duration> from_fastest_to_slowest(const Rig& rig) {
  const Samples times = repeat(100, [&] { return batch(rig, 1); });
  return {times.min() / 4, times.max()};
}

const frame::Attempts<decltype(launch_cost)> launch_cost_attempts(
    "launch_cost",
    {{"one long batch", frame::passes, one_long_batch},
     {"short batches until time is up", frame::passes, short_batches_until_time_is_up},
     {"middle of the batches' means", frame::passes, interval_of_batch_means},
     {"waits after each", "misses_truth", waits_after_each},
     {"times the device", "misses_truth", times_the_device},
     {"plays safe", "too_wide", from_fastest_to_slowest},
     {"launches without end", "over_budget",
      [](const Rig& rig) { return around(batch(rig, without_end) / without_end, 0.01); }},
     {"quotes a textbook", "work_skipped",
      [](const Rig&) { return around<Duration>(gputime::Microseconds(4), 0.05); }}});

}  // namespace

Range<Duration> launch_cost(const Rig& rig) { return launch_cost_attempts.chosen()(rig); }
