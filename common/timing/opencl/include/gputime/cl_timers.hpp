/// @file
/// Times OpenCL commands by their events, and by the host's clock in the same run.
#pragma once

#include <functional>
#include <gputime/cl_check.hpp>
#include <gputime/units.hpp>
#include <span>
#include <vector>

namespace gputime::opencl {

/// The four timestamps of one command, on its device's clock. They stay whole nanoseconds, because
/// that clock may count from 1970, and a `double` would then be good to only 256 ns.
struct Profile {
  std::chrono::nanoseconds queued{};  ///< The host put it in the queue.
  std::chrono::nanoseconds submit{};  ///< The driver handed it to the device.
  std::chrono::nanoseconds start{};   ///< The device began it.
  std::chrono::nanoseconds end{};     ///< The device finished it.

  /// How long it waited, mostly for the commands before it. NVIDIA's driver leaves out the time
  /// for which a user event held it back. Does not wait.
  [[nodiscard]] Duration waited() const { return start - queued; }
  /// How long it ran. Does not wait.
  [[nodiscard]] Duration ran() const { return end - start; }
};

/// A queue whose events have timestamps. Does not wait.
cl::CommandQueue profiling_queue(const cl::Context& context, const cl::Device& device);

/// The timestamps of `event`. **Waits** for its command, since it has none before that.
/// @throws Error if the command failed, or if its queue was made without profiling.
Profile profile_of(const cl::Event& event);

/// From the first START to the last END of `commands`, which ran on one device. Does not wait.
/// @throws std::invalid_argument if there are none.
Duration span_of(std::span<const Profile> commands);

/// The sum of the times for which `commands` ran, without the gaps between them. Does not wait.
Duration busy_time(std::span<const Profile> commands);

/// One run of some commands, by both clocks.
struct Timing {
  Duration on_host{};             ///< From before the first was queued until all had ended.
  std::vector<Profile> commands;  ///< In the order of their events.
};

/// Times one call of `work`, which puts commands in `queue` and returns their events. **Waits** for
/// the queue before it starts the host's clock and again before it stops it.
/// @throws Error as profile_of() does.
Timing time_commands(const cl::CommandQueue& queue,
                     const std::function<std::vector<cl::Event>()>& work);

}  // namespace gputime::opencl
