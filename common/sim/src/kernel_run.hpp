// A launch on the device. Its threads run one after another, each with a clock of its own. When a
// thread gets ahead of virtual time, the whole kernel pauses until virtual time has caught up, so
// what the thread writes next can't be seen too early.
#pragma once

#include <sim/launch.hpp>

#include "stream.hpp"

namespace sim {

Body kernel_body(const char* name, const LaunchShape& shape, std::shared_ptr<BoundKernel> kernel);

/// Whether the calling code is a thread of a kernel.
bool in_kernel();

}  // namespace sim
