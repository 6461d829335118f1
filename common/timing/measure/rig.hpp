// The device's side of a measurement: the gate, the events and the cache.
#pragma once

#include <functional>
#include <gputime/gate.hpp>
#include <gputime/measurement.hpp>
#include <gputime/timers.hpp>
#include <vector>

#include "probes.hpp"

namespace gputime::detail {

/// The samples taken behind one closing of the gate.
struct Round {
  Samples raw;
  Samples floor;
  Samples queueing;
  double sm_hertz = 0;
  Duration tick{};
};

/// One call, by the host's clock.
struct HostTimes {
  Duration until_stream_done{};
  Duration until_device_done{};
};

/// Every function here waits for the device.
class Rig {
 public:
  /// The most samples in a round. With the events, they stay far below the launch queue's depth.
  static constexpr int largest_round = 8;

  Rig(cudaStream_t stream, const MeasureOptions& options);

  [[nodiscard]] const DeviceFacts& device() const { return device_; }

  HostTimes time_on_host(const std::function<void()>& work);

  /// Queues this, once for each sample, and only then opens the gate:
  ///
  ///     [flush] event work event [flush] event empty-kernel event
  ///
  /// With `lead_in`, one untimed call comes first, to bring the work's data back into the cache.
  Round take_round(const std::function<void()>& work, int samples, bool lead_in);

 private:
  void prepare_cache();

  cudaStream_t stream_;
  bool gated_;
  DeviceFacts device_;
  DeviceBuffer<std::byte> filler_;
  PinnedBuffer<ClockReading> clock_;
  std::vector<EventTimer> work_timers_;
  std::vector<EventTimer> floor_timers_;
  // Last, so that an exception opens it before any buffer's release waits for the device.
  Gate gate_;
};

}  // namespace gputime::detail
