// Device timestamps and planted delays around copies.
#pragma once

#include <cstdint>
#include <frame/journal.hpp>
#include <frame/tracing.hpp>

namespace frame {

/// Queues a kernel that writes the device's time to `stamp`, in pinned memory, and then spins. It
/// leaves the runtime's last error alone, because that may be the student's.
void launch_stamp(cudaStream_t stream, std::uint64_t* stamp, Duration then_spin = {});

/// Puts the current device's timestamps on the host's scale, to within a few microseconds.
class DeviceClock {
 public:
  /// Waits for the device.
  DeviceClock();
  [[nodiscard]] Duration to_host(std::uint64_t stamp) const;

 private:
  std::uint64_t device_origin_ = 0;
  Duration host_origin_{};
};

}  // namespace frame
