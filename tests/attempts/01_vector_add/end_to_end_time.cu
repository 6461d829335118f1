#include "steps.hpp"

namespace {

void round_trip(const Vectors& v, cudaStream_t stream = nullptr) {
  copy_in(v, stream);
  launch(v, stream);
  copy_back(v, stream);
}

Duration uses_events_on_its_own_stream(const Vectors& v) {
  const gputime::Stream stream;
  return by_events([&] { round_trip(v, stream); }, stream);
}

Duration adds_up_the_steps(const Vectors& v) {
  const Duration in = by_host_clock([&] { copy_in(v); });
  const Duration kernel = by_host_clock([&] { launch(v); });
  return in + kernel + by_host_clock([&] { copy_back(v); });
}

Duration takes_a_median(const Vectors& v) {
  return repeat(3, [&] { return by_host_clock([&] { round_trip(v); }); }).median();
}

Duration starts_after_the_copies(const Vectors& v) {
  copy_in(v);
  return by_host_clock([&] {
    launch(v);
    copy_back(v);
  });
}

Duration never_copies_back(const Vectors& v) {
  return by_host_clock([&] {
    copy_in(v);
    launch(v);
  });
}

Duration keeps_the_old_copy_back(const Vectors& v) {
  const Duration time = by_host_clock([&] { round_trip(v); });
  copy_back(v);
  return time;
}

const frame::Attempts<decltype(end_to_end_time)> end_to_end_time_attempts(
    "end_to_end_time",
    {{"uses events on its own stream", frame::passes, uses_events_on_its_own_stream},
     {"adds up the steps", frame::passes, adds_up_the_steps},
     {"takes a median", frame::passes, takes_a_median},
     {"starts after the copies in", "copy_in_left_out", starts_after_the_copies},
     {"never copies back", "wrong_result", never_copies_back},
     {"is off by 1,000", "wrong_unit",
      [](const Vectors& v) { return 1000 * adds_up_the_steps(v); }},
     {"copies back again after the clock", frame::passes, keeps_the_old_copy_back}});

}  // namespace

Duration end_to_end_time(const Vectors& v) { return end_to_end_time_attempts.chosen()(v); }
