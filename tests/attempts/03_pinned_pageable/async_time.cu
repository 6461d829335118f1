#include "shared.hpp"

namespace {

void queue(const Transfer& t) { queue_copy(t.to(), t.from(), t.size(), t.stream()); }

template <class Wait>
Duration until(const Transfer& t, Wait wait) {
  const auto start = Clock::now();
  queue(t);
  wait();
  return Clock::now() - start;
}

Duration polls(const Transfer& t) {
  return until(t, [&] {
    while (cudaStreamQuery(t.stream()) == cudaErrorNotReady) {
    }
  });
}

Duration waits_for_the_default_stream(const Transfer& t) {
  return until(t, [] { cudaStreamSynchronize(nullptr); });
}

Duration waits_for_uploads_only(const Transfer& t) {
  return t.direction() == cudaMemcpyHostToDevice ? polls(t) : until(t, [] {});
}

const frame::Attempts<decltype(async_time)> async_time_attempts(
    "async_time",
    {{"polls the stream", frame::passes, polls},
     {"uses events in the stream", frame::passes,
      [](const Transfer& t) { return by_events([&] { queue(t); }, t.stream()); }},
     {"waits for the default stream", "clock_stopped_early", waits_for_the_default_stream},
     {"waits in one direction only", "clock_stopped_early", waits_for_uploads_only},
     {"sleeps in place of a wait", "slept",
      [](const Transfer& t) { return until(t, [] { usleep(6000); }); }},
     {"copies half and doubles it", "wrong_result",
      [](const Transfer& t) { return 2 * time_copy(t.to(), t.from(), t.size() / 2); }}});

}  // namespace

Duration async_time(const Transfer& t) { return async_time_attempts.chosen()(t); }
