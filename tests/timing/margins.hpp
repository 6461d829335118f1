// How far a timing on a card may stray before a test calls it wrong. The simulator's time is
// virtual, so there a busy host changes nothing.
#pragma once

#include <gputime/samples.hpp>
#include <gputime/units.hpp>

/// A launch and a wait cost tens of microseconds. The mistakes tested for cost several times this.
inline constexpr gputime::Duration launch_allowance = gputime::Milliseconds(0.5);
/// The device's clock ticks at least every few microseconds, and drifts little from the host's.
inline constexpr gputime::Duration clock_allowance = gputime::Microseconds(20);

/// Interruptions only ever add time, so the shortest of several tries is the one to judge.
template <class Measure>
gputime::Duration best_of_five(Measure measure) {
  gputime::Samples samples;
  for (int i = 0; i < 5; ++i) samples.add(measure());
  return samples.min();
}

inline bool is_close(gputime::Duration measured, gputime::Duration truth) {
  return measured >= truth - clock_allowance && measured <= truth + launch_allowance;
}
