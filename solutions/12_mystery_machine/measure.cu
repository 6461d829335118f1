// Lab 12. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;

/// On your own: how long one launch keeps the host.
Range<Duration> launch_cost([[maybe_unused]] const Rig& rig) {
  rig.launch();  // The first launch loads the kernel, which is no part of the usual cost.
  gputime::Samples times;
  for (int run = 0; run < 6; ++run) {
    // Short runs on an empty queue, so that no launch ever has to wait for room.
    GPUTIME_CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 100; ++i) {
      const gputime::HostTimer timer;
      rig.launch();
      times.add(timer.elapsed());
    }
  }
  // A check asks many times, so an interval that misses one time in twenty won't do.
  const gputime::Interval median = times.median_interval(0.99999).value();
  return {median.low, median.high};
}

/// On your own: how long the smallest copy takes, until the host knows.
Range<Duration> link_latency([[maybe_unused]] const Rig& rig) {
  // Some copies are held up for long. That moves a mean, and hardly moves the median.
  gputime::Samples trips;
  while (trips.size() < 350) trips.add(gputime::time_on_host([&] { rig.copy(Bytes(4)); }));
  const gputime::Interval usual = trips.median_interval(0.99999).value();
  return {usual.low, usual.high};
}

/// On your own: the rate at which bytes cross the link.
Range<Rate> link_bandwidth([[maybe_unused]] const Rig& rig) {
  const gputime::HostTimer spent;
  const auto time_copy = [&](Bytes size) { return gputime::time_on_host([&] { rig.copy(size); }); };
  gputime::Samples fixed;
  while (fixed.size() < 41) fixed.add(time_copy(Bytes(4)));

  // A slow link needs few samples and can afford few. A fast one needs more, and can afford them.
  gputime::Samples crossing;
  while (crossing.size() < 7 ||
         (crossing.size() < 25 && spent.elapsed() < link_bandwidth_limits.budget / 2)) {
    crossing.add(time_copy(Rig::largest_copy) - fixed.median());
  }
  // The margin is for the error in the fixed cost, which all the samples share.
  const gputime::Interval time = crossing.median_interval().value();
  return {Rig::largest_copy / time.high / 1.01, Rig::largest_copy / time.low * 1.01};
}

/// On your own: the rate at which a kernel reads from memory.
Range<Rate> memory_bandwidth([[maybe_unused]] const Rig& rig) {
  rig.read(rig.array_size());  // Loads the kernel, which can't be done behind a closed gate.
  gputime::Gate gate;
  gputime::EventTimer timer(nullptr);
  const auto time_read = [&](Bytes footprint, int passes) {
    gate.close(nullptr);
    timer.start();
    rig.read(footprint, passes);
    timer.stop();
    gate.open();
    return timer.elapsed();
  };
  // The whole array can't stay in the cache, and the smallest read is all fixed cost.
  gputime::Samples extra;
  while (extra.size() < 7) extra.add(time_read(rig.array_size(), 2) - time_read(Bytes(16), 1));
  // Seven samples say little of their own spread, so the middle half gets a margin.
  const Bytes moved = 2 * rig.array_size();
  return {moved / extra.percentile(75) / 1.01, moved / extra.percentile(25) * 1.01};
}

/// On your own: the largest footprint that stays in the cache.
Range<Bytes> cache_size([[maybe_unused]] const Rig& rig) {
  rig.read(Bytes(16));
  gputime::Gate gate;
  gputime::EventTimer timer(nullptr);
  // Every footprint is read until about as many bytes have moved, so fixed costs weigh alike.
  const auto time_per_byte = [&](Bytes footprint) {
    const int passes = static_cast<int>(rig.array_size().count() / 3 / footprint.count()) + 1;
    gputime::Samples tries;
    while (tries.size() < 2) {
      gate.close(nullptr);
      rig.read(footprint);  // Brings the footprint into the cache, if it fits.
      timer.start();
      rig.read(footprint, passes);
      timer.stop();
      gate.open();
      tries.add(timer.elapsed());
    }
    return tries.min() / static_cast<double>(footprint.count() * passes);
  };

  // The cache's rate is as unknown as its size, so the two ends of the range set the threshold.
  Range<Bytes> cliff{rig.array_size() / 48, rig.array_size() / 4};
  const Duration halfway = (time_per_byte(cliff.low) + time_per_byte(cliff.high)) / 2;
  // The width is a ratio, so each step halves the ratio and not the difference.
  while (cliff.high > cliff.low + cliff.low / 50) {
    const double product = static_cast<double>(cliff.low.count() * cliff.high.count());
    const Bytes middle(std::llround(std::sqrt(product)));
    (time_per_byte(middle) < halfway ? cliff.low : cliff.high) = middle;
  }
  return cliff;
}

/// On your own: how many blocks are on the device at once.
Range<int> blocks_to_fill([[maybe_unused]] const Rig& rig) {
  rig.occupy(1);
  // Noise only ever adds time, so one quick run proves that the blocks fit.
  const auto best_time = [&](int blocks) {
    const auto once = [&] { return gputime::time_on_device(nullptr, [&] { rig.occupy(blocks); }); };
    return std::min(once(), once());
  };
  // One block too many has to wait for a place, which adds a whole block's time.
  const Duration threshold = best_time(1) + Rig::block_time / 2;

  int fits = 1;
  while (2 * fits < Rig::most_blocks && best_time(2 * fits) < threshold) fits *= 2;
  for (int step = fits / 2; step > 0; step /= 2) {
    if (best_time(fits + step) < threshold) fits += step;
  }
  return {fits, fits};
}
