/// @file
/// Times device work, on the device's clock or on the host's.
#pragma once

#include <gputime/event.hpp>
#include <gputime/host_timer.hpp>
#include <gputime/units.hpp>

namespace gputime {

/// Times what a stream does between two events, on the device's clock.
class EventTimer {
 public:
  /// Times work in `stream`, which must outlive the timer. Does not wait.
  explicit EventTimer(cudaStream_t stream) : stream_(stream) {}

  /// Queues the first event. Does not wait.
  void start() { GPUTIME_CHECK(cudaEventRecord(start_, stream_)); }
  /// Queues the second event. Does not wait.
  /// @throws CudaError if a launch has failed, which would otherwise read as a very fast kernel.
  void stop() {
    GPUTIME_CHECK(cudaEventRecord(stop_, stream_));
    GPUTIME_CHECK(cudaGetLastError());
  }
  /// The time between the two. **Waits** until the stream has reached the second.
  [[nodiscard]] Duration elapsed() const {
    GPUTIME_CHECK(cudaEventSynchronize(stop_));
    float milliseconds = 0;
    GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start_, stop_));
    return Milliseconds(milliseconds);
  }

 private:
  cudaStream_t stream_;
  Event start_;
  Event stop_;
};

/// Times one call of `work`, which queues its work in `stream`, by events. **Waits** for it.
template <class Work>
Duration time_on_device(cudaStream_t stream, Work&& work) {
  EventTimer timer(stream);
  timer.start();
  work();
  timer.stop();
  return timer.elapsed();
}

/// Times one call of `work`, and all that it queues on the current device, by the host's clock.
/// **Waits** for the device before it starts the clock and again before it stops it.
template <class Work>
Duration time_on_host(Work&& work) {
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const HostTimer timer;
  work();
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaDeviceSynchronize());
  return timer.elapsed();
}

}  // namespace gputime
