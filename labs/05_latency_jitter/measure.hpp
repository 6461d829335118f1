// What each function in measure.cu must return. Any method that gives the true figure passes.
// The device is idle whenever one of them is called.
#pragma once

#include <chrono>
#include <functional>
#include <gputime/check.hpp>
#include <gputime/event.hpp>
#include <gputime/random.hpp>
#include <gputime/samples.hpp>
#include <gputime/units.hpp>
#include <optional>
#include <vector>

#include "workload.hpp"

/// Copies the message to the host `count` times, each after a pause of at least `gap`, and returns
/// how long each copy took to arrive.
gputime::Samples latencies(const Message& message, gputime::Duration gap, int count);

struct Summary {
  gputime::Duration typical;  // half of the copies are slower than this
  /// One copy in a hundred is slower than this. Nothing if there are under 500 samples: fewer than
  /// five would then be slower.
  std::optional<gputime::Duration> tail;
};

/// What to tell someone who will rely on these copies. There is at least one sample.
Summary summarise(const gputime::Samples& times);

/// Pauses for the gap that it is given, and returns how long one copy then took.
using TimeAfter = std::function<gputime::Duration(gputime::Duration gap)>;

/// At least `count` timings for each of `gaps`, listed as the gaps are, that can fairly be compared
/// with each other. Each is just what `time_after` returned. The machine may speed up and slow down
/// while they are taken.
std::vector<gputime::Samples> sweep(const std::vector<gputime::Duration>& gaps, int count,
                                    const TimeAfter& time_after);

/// How much longer a copy usually takes after a sleep than straight after another, split by cause.
struct WakeUp {
  gputime::Duration host;    // because the calling thread slept
  gputime::Duration device;  // because the device had nothing to do
};

/// What a sleep of `gap` costs the next copy. `count` samples of each thing measured are enough.
/// To the check, only a copy ends the device's rest: a kernel of your own does not.
WakeUp wake_up_cost(const Message& message, gputime::Duration gap, int count);

/// Makes at least `count` round trips, each after a pause of at least `gap`, and returns the time
/// that one trip in ten exceeds. A trip takes the request from the host to the device, runs
/// `answer`, and ends when the reply is in `service.host_reply()`.
gputime::Duration slow_reply_time(const Service& service, gputime::Duration gap, int count);
