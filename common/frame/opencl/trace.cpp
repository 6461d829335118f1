#include <frame/cl_trace.hpp>
#include <gputime/cl_timers.hpp>

namespace frame::opencl {
namespace {

const char* name_of(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_WRITE_BUFFER:
      return "write";
    case CL_COMMAND_READ_BUFFER:
      return "read";
    case CL_COMMAND_MAP_BUFFER:
      return "map";
    case CL_COMMAND_NDRANGE_KERNEL:
      return "kernel";
    default:
      return "copy";
  }
}

}  // namespace

std::vector<TraceSpan> spans_of(const std::vector<cl::Event>& events,
                                gputime::Duration first_queued) {
  using Kind = TraceSpan::Kind;
  std::vector<TraceSpan> spans;
  if (events.empty()) return spans;
  const auto zero = gputime::opencl::profile_of(events.front()).queued;
  const auto on_host = [&](std::chrono::nanoseconds time) { return first_queued + (time - zero); };
  for (const cl::Event& event : events) {
    const gputime::opencl::Profile times = gputime::opencl::profile_of(event);
    const cl_command_type type = event.getInfo<CL_EVENT_COMMAND_TYPE>();
    spans.push_back(
        {Kind::wait, "in the queue", name_of(type), on_host(times.queued), on_host(times.start)});
    spans.push_back({type == CL_COMMAND_NDRANGE_KERNEL ? Kind::kernel : Kind::copy, "device",
                     name_of(type), on_host(times.start), on_host(times.end)});
  }
  return spans;
}

}  // namespace frame::opencl
