#include "steps.hpp"

namespace {

template <class Wait>
Samples trips(const Rig& rig, int count, Wait wait, Bytes size = Bytes(4)) {
  return repeat(count, [&] {
    const gputime::HostTimer timer;
    rig.copy(size);
    wait();
    return timer.elapsed();
  });
}

void wait() { cudaStreamSynchronize(nullptr); }

void poll() {
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
}

Range<Duration> middle_percentiles(const Rig& rig) {
  const Samples times = trips(rig, 360, wait, Bytes(1));
  return {times.percentile(40), times.percentile(60)};
}

Range<Duration> until_time_is_up(const Rig& rig) {
  const gputime::HostTimer spent;
  Samples times;
  while (spent.elapsed() < link_latency_limits.budget * 0.85) {
    times.add(gputime::time_on_host([&] { rig.copy(Bytes(4)); }));
  }
  const gputime::Interval median = times.median_interval(0.9999).value();
  return {median.low, median.high};
}

Range<Duration> spans_the_samples(const Rig& rig) {
  const Samples times = trips(rig, 300, wait);
  return {times.min() / 2, times.max()};
}

const frame::Attempts<decltype(link_latency)> link_latency_attempts(
    "link_latency",
    {{"middle percentiles of one byte", frame::passes, middle_percentiles},
     {"samples until time is up", frame::passes, until_time_is_up},
     {"polls", frame::passes,
      [](const Rig& rig) { return around(trips(rig, 200, poll).median(), 0.05); }},
     {"never waits", "misses_truth",
      [](const Rig& rig) { return around(trips(rig, 200, [] {}).median(), 0.05); }},
     {"halves the round trip", "misses_truth",
      [](const Rig& rig) { return around(trips(rig, 200, wait).median() / 2, 0.05); }},
     {"copies a mebibyte", "misses_truth",
      [](const Rig& rig) { return around(trips(rig, 20, wait, Bytes(1 << 20)).median(), 0.05); }},
     {"spans the samples", "too_wide", spans_the_samples},
     {"copies without end", "over_budget",
      [](const Rig& rig) { return around(trips(rig, without_end, wait).median(), 0.01); }}});

}  // namespace

Range<Duration> link_latency(const Rig& rig) { return link_latency_attempts.chosen()(rig); }
