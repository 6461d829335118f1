// What the program's clocks and sleeps do. None of this needs the machine description, which is
// not read until the first CUDA call.
#pragma once

#include "host.hpp"

namespace sim {

enum class Clock { monotonic, process_cpu, thread_cpu };

/// Reading takes a little time, so that a loop which polls the clock ends.
Nanoseconds read_clock(Clock clock);

void sleep_for(Nanoseconds time);

/// Lets the device and the other workers go on for a moment.
void yield();

/// Whether another simulated thread could be holding a lock that the caller wants.
bool takes_turns();

/// Lets the others go on until `condition` holds. Only for callers that take turns.
void block_until(const Condition& condition);

}  // namespace sim
