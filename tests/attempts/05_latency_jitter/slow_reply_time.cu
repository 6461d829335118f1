#include "steps.hpp"

namespace {

void trip(const Service& s) {
  cudaMemcpy(s.request(), s.host_request(), s.bytes(), cudaMemcpyHostToDevice);
  answer<<<1, request_words>>>(s.request(), s.reply());
  cudaMemcpy(s.host_reply(), s.reply(), s.bytes(), cudaMemcpyDeviceToHost);
}

template <int Percent, void (*Before)(Duration), void (*Inside)(Duration) = carry_on>
Duration percentile(const Service& s, Duration gap, int count) {
  Samples times;
  for (int i = 0; i < count; ++i) {
    Before(gap);
    const auto start = Clock::now();
    Inside(gap);
    trip(s);
    times.add(Clock::now() - start);
  }
  return times.percentile(Percent);
}

Duration warms_the_service_up(const Service& s, Duration gap, int count) {
  for (int i = 0; i < 3; ++i) trip(s);
  return percentile<90, stay_busy>(s, gap, count + 10);
}

Duration warms_up_after_each_pause(const Service& s, Duration gap, int count) {
  Samples times;
  for (int i = 0; i < count; ++i) {
    nap(gap);
    trip(s);
    const auto start = Clock::now();
    trip(s);
    times.add(Clock::now() - start);
  }
  return times.percentile(90);
}

const frame::Attempts<decltype(slow_reply_time)> slow_reply_time_attempts(
    "slow_reply_time",
    {{"uses blocking copies", frame::passes, percentile<90, nap>},
     {"warms up, stays busy and takes more", frame::passes, warms_the_service_up},
     {"gives the median", "wrong_percentile", percentile<50, nap>},
     {"gives the maximum", "maximum_as_tail", percentile<100, nap>},
     {"times the pause too", "pause_counted", percentile<90, carry_on, nap>},
     {"never pauses", "gap_skipped", percentile<90, carry_on>},
     {"makes ten trips", "wrong_count",
      [](const Service& s, Duration gap, int) { return percentile<90, nap>(s, gap, 10); }},
     {"gives p95", "wrong_percentile", percentile<95, nap>},
     {"warms up after each pause", "gap_skipped", warms_up_after_each_pause}});

}  // namespace

Duration slow_reply_time(const Service& service, Duration gap, int count) {
  return slow_reply_time_attempts.chosen()(service, gap, count);
}
