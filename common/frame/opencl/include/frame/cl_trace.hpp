// OpenCL commands as the spans of a timeline.
#pragma once

#include <frame/tracing.hpp>
#include <gputime/cl_check.hpp>

namespace frame::opencl {

/// The waiting and the running of each command, all from queues with profiling. OpenCL 1.2 can't
/// relate a device's clock to the host's, so the caller says when it queued the first. Waits.
std::vector<TraceSpan> spans_of(const std::vector<cl::Event>& events,
                                gputime::Duration first_queued);

}  // namespace frame::opencl
