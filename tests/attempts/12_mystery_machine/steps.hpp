// What lab 12's attempts share.
#pragma once

#include <frame/attempts.hpp>

#include "measure.hpp"

using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;
using gputime::Samples;

/// So many repeats that only the end of the budget stops them, on any machine.
inline constexpr int without_end = 10'000'000;

template <class TimeOnce>
Samples repeat(int count, TimeOnce time_once) {
  Samples times;
  for (int i = 0; i < count; ++i) times.add(time_once());
  return times;
}

/// An interval of this width with `middle` in it.
template <class T>
Range<T> around(T middle, double width) {
  return {middle / (1 + width / 2.1), middle * (1 + width / 2.1)};
}

template <class Work>
Duration by_events(Work work) {
  return gputime::time_on_device(nullptr, work);
}

/// Times `work` while the device is still busy with a head start, so that the host's calls don't
/// count. `before` is queued just ahead of it.
template <class Before, class Work>
Duration with_head_start(const Rig& rig, Before before, Work work) {
  rig.occupy(1);
  before();
  return by_events(work);
}
