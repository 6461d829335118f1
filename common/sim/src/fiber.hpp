// Kernels and host functions run on stacks of their own, so that they can stop half-way while the
// rest of the simulation goes on.
#pragma once

#include "timeline.hpp"

namespace sim::fiber {

/// Runs `body` until it ends or first pauses.
void start(Action body);

/// Whether the calling code is inside a fiber.
bool inside();

/// Pauses the calling fiber. `arrange` gets the action that continues it, and must see to it that
/// the timeline runs that action once, later.
void pause(const std::function<void(Action resume)>& arrange);

void pause_until(Nanoseconds time);

/// Ends the calling fiber without unwinding its stack. May be called from a signal handler.
[[noreturn]] void abandon();

}  // namespace sim::fiber
