// Lab 05. This is the only file that you edit. measure.hpp says what each function must return.
#include <algorithm>
#include <numeric>
#include <thread>

#include "measure.hpp"

using Clock = std::chrono::steady_clock;

/// Copies the message to the host, and waits until it has arrived.
static void fetch(const Message& message) {
  GPUTIME_CHECK(cudaMemcpyAsync(message.on_host(), message.on_device(), message.bytes(),
                                cudaMemcpyDeviceToHost, message.stream()));
  GPUTIME_CHECK(cudaStreamSynchronize(message.stream()));
}

/// Returns how long each of `count` copies takes, each after a pause of `gap`.
gputime::Samples latencies(const Message& message, gputime::Duration gap, int count) {
  gputime::Samples times;
  auto previous = Clock::now();
  for (int i = 0; i < count; ++i) {
    std::this_thread::sleep_for(gap);
    fetch(message);
    const auto now = Clock::now();
    times.add(now - previous);
    previous = now;
  }
  return times;
}

/// Returns the time that half of the copies exceed, and the time that one in a hundred does.
Summary summarise(const gputime::Samples& times) {
  return {.typical = times.mean(), .tail = times.max()};
}

/// Returns `count` timings for each gap, to be compared with each other.
std::vector<gputime::Samples> sweep(const std::vector<gputime::Duration>& gaps, int count,
                                    const TimeAfter& time_after) {
  std::vector<gputime::Samples> times(gaps.size());
  for (std::size_t which = 0; which < gaps.size(); ++which) {
    for (int i = 0; i < count; ++i) times[which].add(time_after(gaps[which]));
  }
  return times;
}

/// Returns what a sleep of `gap` adds to the next copy, on the host and on the device.
WakeUp wake_up_cost(const Message& message, gputime::Duration gap, int count) {
  const auto time_fetch = [&] {
    const auto start = Clock::now();
    fetch(message);
    return Clock::now() - start;
  };
  gputime::Samples back_to_back;
  gputime::Samples after_sleep;
  for (int i = 0; i < count; ++i) {
    std::this_thread::sleep_for(gap);
    after_sleep.add(time_fetch());
    back_to_back.add(time_fetch());
  }
  return {.host = {}, .device = after_sleep.median() - back_to_back.median()};
}

/// On your own: returns the time that one round trip in ten exceeds, each after a pause of `gap`.
gputime::Duration slow_reply_time([[maybe_unused]] const Service& service,
                                  [[maybe_unused]] gputime::Duration gap,
                                  [[maybe_unused]] int count) {
  // Write this one from nothing.
  return {};
}
