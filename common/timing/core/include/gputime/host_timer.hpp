/// @file
/// A stopwatch on the host.
#pragma once

#include <gputime/units.hpp>

namespace gputime {

/// Reads the host's monotonic clock, and starts when it is made. It never waits for a device: see
/// time_on_host() for a timer that does.
class HostTimer {
 public:
  /// Starts at zero.
  // Written out because nvcc 12.1 refuses `const HostTimer timer;` otherwise.
  HostTimer() : start_(Clock::now()) {}

  /// Starts again from zero.
  void restart() { start_ = Clock::now(); }
  /// The time since the start.
  [[nodiscard]] Duration elapsed() const { return Clock::now() - start_; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
};

}  // namespace gputime
