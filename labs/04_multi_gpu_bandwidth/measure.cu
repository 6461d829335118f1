// Lab 04. This is the only file that you edit. measure.hpp says what each function must return.
#include <algorithm>

#include "measure.hpp"

/// Returns how long the lane's copies take when they go in and out at the same time.
gputime::Duration both_ways_time(const Lane& lane) {
  cudaStream_t stream = lane.first_stream();
  const auto start = Clock::now();
  for (int i = 0; i < lane.repeats(); ++i) {
    GPUTIME_CHECK(cudaMemcpyAsync(lane.device_in(), lane.host_in(), lane.bytes(),
                                  cudaMemcpyHostToDevice, stream));
    GPUTIME_CHECK(cudaMemcpyAsync(lane.host_out(), lane.device_out(), lane.bytes(),
                                  cudaMemcpyDeviceToHost, stream));
  }
  GPUTIME_CHECK(cudaStreamSynchronize(stream));
  return Clock::now() - start;
}

/// Returns the rate on the link, if `repeats` copies of `size` in each direction take `time`.
gputime::Rate both_ways_rate(gputime::Bytes size, int repeats, gputime::Duration time) {
  const double bytes = static_cast<double>(size.count()) * repeats;
  const double megabytes = bytes / (1024 * 1024);
  return gputime::Rate::from_megabytes_per_second(megabytes / time.count());
}

/// Does `job` on all lanes at the same time, and returns when each began and ended.
std::vector<Window> run_together(const Crew& crew, const Job& job) {
  std::vector<Window> windows(crew.size());
  const auto work = [&](int worker, gputime::StartLine& start_line) {
    const Lane& lane = crew[worker];
    start_line.wait();
    lane.get_ready();
    const auto start = Clock::now();
    const gputime::Bytes bytes = job(lane);
    GPUTIME_CHECK(cudaStreamSynchronize(lane.first_stream()));
    GPUTIME_CHECK(cudaStreamSynchronize(lane.second_stream()));
    windows[worker] = {start, Clock::now(), bytes};
  };
  gputime::run_workers(static_cast<int>(crew.size()), work);
  return windows;
}

/// Returns the rate at which the machine as a whole moved data.
gputime::Rate total_rate(const std::vector<Window>& windows) {
  gputime::Rate total;
  for (const Window& window : windows) {
    total = total + window.bytes / (window.end - window.start);
  }
  return total;
}

/// On your own: produces the shares, and returns the total rate of copying all to the host at once.
gputime::Rate gather_rate([[maybe_unused]] const std::vector<Share>& shares) {
  // Write this one from nothing.
  return {};
}
