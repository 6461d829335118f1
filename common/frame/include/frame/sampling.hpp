// Repeats a timing for a lab's program.
#pragma once

#include <frame/program.hpp>
#include <frame/tracing.hpp>
#include <gputime/samples.hpp>

namespace frame {

/// Calls `time_once` once to warm up and then `count` times, and shows progress between the calls.
template <class TimeOnce>
gputime::Samples sample(int count, TimeOnce&& time_once) {
  {
    const Phase phase("warm-up");
    time_once();
  }
  const Phase phase("samples");
  gputime::Samples times;
  for (int i = 0; i < count; ++i) {
    times.add(time_once());
    progress(i + 1, count);
  }
  return times;
}

}  // namespace frame
