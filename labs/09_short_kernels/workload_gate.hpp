// Tries out the student's gate, for lab 09's program and its check, without risking a hang.
#pragma once

#include <functional>
#include <gputime/units.hpp>

#include "measure.hpp"

/// What became of one closing of the gate.
struct GateOutcome {
  gputime::Duration held{};  // how long `hold` ran
  bool passed_before_opening = false;
  bool gave_up = false;  // as `hold` says
  bool rescued = false;  // whether the gate was deadlocked, and had to be opened for the host
  /// Whether the rescuer had been and gone before `hold` began, which makes the rest meaningless.
  bool serialised = false;
};

/// Launches `hold`, calls `gated_code` with its stream, opens the gate and waits. A second kernel
/// stands by, and opens a gate that is still closed long after `patience`.
GateOutcome try_gate(gputime::Duration patience,
                     const std::function<void(cudaStream_t)>& gated_code);

/// Queues a kernel that nothing else launches, so that the first call is its first launch.
void launch_new_kernel(cudaStream_t stream);
