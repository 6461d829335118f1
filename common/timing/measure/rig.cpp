#include "rig.hpp"

namespace gputime::detail {

Rig::Rig(cudaStream_t stream, const MeasureOptions& options)
    : stream_(stream),
      gated_(options.gated),
      device_(current_device_facts()),
      filler_(options.cache == Cache::flushed ? device_.l2_cache.count() : 0),
      clock_(1) {
  // An error left by the caller's earlier code must not be blamed on the work.
  GPUTIME_CHECK(cudaGetLastError());
  // A kernel's first launch can wait for the device, so none may happen behind the gate.
  prepare_cache();
  launch_empty(stream_);
  launch_clock_reading(stream_, clock_.data());
  GPUTIME_CHECK(cudaDeviceSynchronize());
}

void Rig::prepare_cache() {
  if (filler_.size() == 0) return;
  GPUTIME_CHECK(cudaMemsetAsync(filler_.data(), 0, filler_.size(), stream_));
}

HostTimes Rig::time_on_host(const std::function<void()>& work) {
  prepare_cache();
  GPUTIME_CHECK(cudaDeviceSynchronize());
  HostTimes times;
  const HostTimer timer;
  work();
  GPUTIME_CHECK(cudaStreamSynchronize(stream_));
  times.until_stream_done = timer.elapsed();
  GPUTIME_CHECK(cudaDeviceSynchronize());
  times.until_device_done = timer.elapsed();
  return times;
}

Round Rig::take_round(const std::function<void()>& work, int samples, bool lead_in) {
  while (std::ssize(work_timers_) < samples) {
    work_timers_.emplace_back(stream_);
    floor_timers_.emplace_back(stream_);
  }
  Round round;
  if (gated_) gate_.close(stream_);
  launch_clock_reading(stream_, clock_.data());
  if (lead_in) work();
  for (int i = 0; i < samples; ++i) {
    prepare_cache();
    work_timers_[i].start();
    const HostTimer queueing;
    work();
    const Duration queued = queueing.elapsed();
    work_timers_[i].stop();
    round.queueing.add(queued);

    prepare_cache();
    floor_timers_[i].start();
    launch_empty(stream_);
    floor_timers_[i].stop();
  }
  try {
    gate_.open();
  } catch (const GateTimeout& error) {
    throw GateTimeout(std::string(error.what()) +
                      ". Take the wait out of the work, or measure with `gated = false` (lab 09)");
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());

  for (int i = 0; i < samples; ++i) {
    round.raw.add(work_timers_[i].elapsed());
    round.floor.add(floor_timers_[i].elapsed());
  }
  const ClockReading& clock = clock_[0];
  round.sm_hertz = 1e9 * static_cast<double>(clock.cycles) / static_cast<double>(clock.nanoseconds);
  round.tick = Nanoseconds(clock.tick_nanoseconds);
  return round;
}

}  // namespace gputime::detail
