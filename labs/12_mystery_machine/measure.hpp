// What each function in measure.cu must return: an interval that holds one fact of the machine.
//
// Each is called on several machines, so it must remember nothing from one call to the next. The
// device is idle, and none of the rig's kernels need have run before. The facts are defined by the
// rig's operations, so use those; how you time them is up to you.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <gputime/check.hpp>
#include <gputime/gate.hpp>
#include <gputime/samples.hpp>
#include <gputime/timers.hpp>
#include <gputime/units.hpp>

#include "workload.hpp"

/// The claim that a fact is from `low` to `high`, both included.
template <class T>
struct Range {
  T low{};
  T high{};
};

/// What an answer must keep within.
struct Limits {
  /// `high` may exceed `low` by this fraction of `low`.
  double width;
  /// All the time from the call of your function until it has returned and the device is idle.
  gputime::Milliseconds budget;
};

/// How long one `rig.launch()` usually keeps the host, when launches follow one another with no
/// wait between them. The kernel has run before, and the stream's queue has room.
Range<gputime::Duration> launch_cost(const Rig& rig);
inline constexpr Limits launch_cost_limits{0.05, gputime::Milliseconds(25)};

/// The median time from the call of `rig.copy()` for 4 bytes, on an idle device, until the host
/// knows that they have arrived: until a `cudaDeviceSynchronize` straight after it returns.
Range<gputime::Duration> link_latency(const Rig& rig);
inline constexpr Limits link_latency_limits{0.05, gputime::Milliseconds(40)};

/// The rate at which the bytes of a large `rig.copy()` cross the link. What a copy costs whatever
/// its size is no part of it.
Range<gputime::Rate> link_bandwidth(const Rig& rig);
inline constexpr Limits link_bandwidth_limits{0.04, gputime::Milliseconds(30)};

/// The rate at which `rig.read()` gets bytes that are not in the cache. What a kernel costs
/// whatever it reads is no part of it.
Range<gputime::Rate> memory_bandwidth(const Rig& rig);
inline constexpr Limits memory_bandwidth_limits{0.04, gputime::Milliseconds(10)};

/// The largest footprint that `rig.read()` can read again at the cache's rate and not the memory's.
/// Where the rate falls gradually, any footprint on the slope is right.
Range<gputime::Bytes> cache_size(const Rig& rig);
inline constexpr Limits cache_size_limits{0.03, gputime::Milliseconds(8)};

/// The most blocks of `rig.occupy()` that are all on the device at the same time.
Range<int> blocks_to_fill(const Rig& rig);
inline constexpr Limits blocks_to_fill_limits{0.01, gputime::Milliseconds(15)};
