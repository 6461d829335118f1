// The simulator's record of what happened when, for timelines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sim {

enum class SpanKind {
  kernel,
  copy_to_device,
  copy_to_host,
  copy_on_device,
  memset,
  event,          ///< The moment whose time an event keeps.
  host_function,  ///< Queued by cudaLaunchHostFunc.
  host_call,      ///< A call of the runtime, from entry to return.
  host_work,
  sleep,
  clock_read,
};

/// Something that took place. Times are nanoseconds on the scale of std::chrono::steady_clock.
struct Span {
  SpanKind kind;
  std::string name;
  int device;  ///< -1 for what a host thread did.
  int stream;  ///< 0 is the default stream, and others count from 1. -1 for a host thread.
  std::int64_t start;
  std::int64_t end;
  int worker = -1;  ///< Which worker of run_workers did it, or -1.
};

/// Forgets what was recorded, and records from now on. Takes no virtual time.
void start_recording();

/// What has ended since start_recording, in order of ending. A polling loop leaves only its first
/// few spans and its last ones, and the record stops growing at a million spans.
std::vector<Span> recorded();

}  // namespace sim
