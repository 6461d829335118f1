// What each function in measure.cu must return. Any method that gives the true figure passes.
// The device is idle whenever one of them is called. Leave each buffer pinned or pageable, as you
// found it.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <gputime/check.hpp>
#include <gputime/event.hpp>
#include <gputime/samples.hpp>
#include <gputime/stream.hpp>
#include <gputime/units.hpp>

#include "workload.hpp"

/// Brings the data in `t.host()`, which is pageable, to `t.device()`. Returns how long a copy of it
/// from pinned memory takes: the copy alone.
gputime::Duration upload_time(const Transfer& t);

/// Brings the data in `t.device()` to `t.host()`, which is pageable. Returns how long a copy of it
/// to pinned memory takes: the copy alone.
gputime::Duration download_time(const Transfer& t);

/// How long the data takes to get from `t.from()` to `t.to()`. It is called for both directions,
/// and the host's buffer is pinned.
gputime::Duration async_time(const Transfer& t);

/// A link on which a copy takes `latency + bytes / bandwidth`.
struct Link {
  gputime::Duration latency{};
  gputime::Rate bandwidth;
};

/// The link from `t.from()` to `t.to()`. It is called for both directions, and the host's buffer is
/// pinned. You may copy any number of bytes up to `t.size()`, which is at least 64 KiB. The latency
/// may be a good part even of the largest copy.
Link measure_link(const Transfer& t);

/// What a program must know to decide whether to pin the buffer that it saves into.
struct SavingCosts {
  gputime::Duration pinning{};   ///< To get pinned memory for one snapshot, by any one call.
  gputime::Duration pageable{};  ///< The usual time of a copy of the state to pageable memory.
  gputime::Duration pinned{};    ///< The usual time of a copy of the state to pinned memory.
};

/// Measures those three, and leaves the state in `snapshot.saved()`. The program has only just
/// started, and has never copied to pageable memory. Touching the pages yourself does not stand in
/// for that.
SavingCosts saving_costs(const Snapshot& snapshot);
