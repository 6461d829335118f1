// Kernels, copies and runtime calls, as CUPTI records them.
#pragma once

#include <frame/trace.hpp>

namespace frame {

/// Loads `library` and starts recording. Returns why it can't, or nothing. The library is loaded
/// only here, so that a run that is not traced has no trace of it.
std::string start_cupti(const char* library);

/// Waits for the current device, and returns what has ended since the last call.
std::vector<TraceSpan> collect_from_cupti();

}  // namespace frame
