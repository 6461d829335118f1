/// @file
/// What measure() is asked, and what it answers. Nothing here touches a device.
#pragma once

#include <gputime/blocks.hpp>
#include <gputime/device.hpp>
#include <gputime/samples.hpp>
#include <gputime/units.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gputime {

/// What the L2 cache holds when the work starts.
enum class Cache {
  hot,      ///< Whatever the work's last run left there.
  flushed,  ///< None of the work's data.
};

/// What one call of the work does. Give what you know, to have the rates worked out and checked.
struct Amount {
  Bytes memory{};         ///< Read from and written to device memory, added together.
  Bytes link{};           ///< Copied between host and device, one way.
  double operations = 0;  ///< Arithmetic operations. A fused multiply-add is two.
  /// The link's limit, which a device doesn't report: 63 GB/s for PCIe 5 ×16.
  std::optional<Rate> link_peak{};
  /// The limit for these operations, if they aren't plain `float` arithmetic.
  std::optional<double> peak_operations_per_second{};
};

/// How to measure.
struct MeasureOptions {
  Cache cache = Cache::hot;  ///< What the cache holds before each sample.
  Amount amount{};           ///< What one call does.
  /// Sampling stops once the interval is within this fraction of the median, or within 0.2 µs or a
  /// tick of it, which is as close as events can tell.
  double precision = 0.005;
  double confidence = 0.95;  ///< Of the intervals.
  /// No further samples are begun after this long, up to an hour. One is always taken, and the
  /// first call doesn't count.
  Duration budget = std::chrono::seconds(1);
  /// Turn this off under a profiler, or for work that waits for the device. The device times then
  /// include whatever time the device spends waiting for the host.
  bool gated = true;
};

/// Why sampling stopped.
enum class Stop {
  precise,  ///< The interval was tight enough.
  budget,   ///< The time ran out first.
};

/// A reason to doubt a measurement.
struct Warning {
  /// Which doubt it is.
  enum class Kind {
    failed_launch,    ///< A launch was refused, so the times are not the work's.
    other_stream,     ///< The work, or some of it, is not in the stream that was timed.
    impossible_rate,  ///< Faster than the hardware can go.
    throttling,       ///< The SM clock was low, or changed.
    drift,            ///< The time changed during the run, or its warm-up never ended.
    near_floor,       ///< The work is shorter than the timer's own cost.
  };
  Kind kind;            ///< Which doubt it is.
  int lab;              ///< The lab of GPU Timing Labs that explains it.
  std::string message;  ///< The evidence, in plain words.
};

/// The SM clock, as a kernel found it between the samples.
struct SmClock {
  double lowest_hertz = 0;   ///< The lowest reading.
  double highest_hertz = 0;  ///< The highest reading.
  double rated_hertz = 0;    ///< What the device says of itself.
};

/// All that measure() found.
struct Measurement {
  DeviceFacts device;      ///< Where it ran.
  MeasureOptions options;  ///< What was asked.

  Duration first_call{};  ///< The first call, end to end. It is in no other figure.
  Timing queueing;        ///< On the host, until the call returned.
  Timing end_to_end;      ///< On the host, from an idle device until the work was done.
  Timing device_raw;      ///< On the device, between two events around the work.
  Timing floor;           ///< The same around an empty kernel: what timing itself costs.
  Timing device_net;      ///< The raw time less the floor's median. **The work's own time.**

  Stop stop = Stop::budget;  ///< Why sampling stopped.
  Samples warm_up;           ///< The raw samples that were set aside.
  bool settled = false;      ///< Whether the times stopped falling before the warm-up had to end.
  SmClock clock;             ///< While sampling.
  Duration tick{};           ///< The step of the device's timer.
  Duration took{};           ///< How long all this took.

  std::optional<std::string> launch_error;  ///< What the first refused launch returned.
  Duration busy_after_stream{};  ///< How long the device went on once the stream was done.

  std::optional<Rate> memory_rate;              ///< Amount::memory over the net time.
  std::optional<double> memory_share;           ///< Of the memory's peak, where 1 is all of it.
  std::optional<Rate> link_rate;                ///< Amount::link over the raw time.
  std::optional<double> link_share;             ///< Of Amount::link_peak.
  std::optional<double> operations_per_second;  ///< Amount::operations over the net time.
  std::optional<double> operations_share;       ///< Of the peak at the clock that was found.

  std::vector<Warning> warnings;  ///< Empty if nothing is in doubt.

  /// Whether there is a warning of this kind.
  [[nodiscard]] bool warns_of(Warning::Kind kind) const;
};

/// Works out the rates, shares and warnings from the other fields. measure() has done so already;
/// call it again after changing `options.amount`.
/// @throws std::invalid_argument if that is out of range.
void review(Measurement& measurement);

/// The message and its lab, on one line.
std::string to_string(const Warning& warning);
/// A report of several lines, warnings included.
std::string to_string(const Measurement& measurement);

}  // namespace gputime
