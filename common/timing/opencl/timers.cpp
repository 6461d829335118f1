#include <algorithm>
#include <gputime/cl_timers.hpp>
#include <gputime/host_timer.hpp>

namespace gputime::opencl {
namespace {

std::chrono::nanoseconds timestamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  GPUTIME_CL_CHECK(event.getProfilingInfo(which, &nanoseconds));
  return std::chrono::nanoseconds(nanoseconds);
}

}  // namespace

cl::CommandQueue profiling_queue(const cl::Context& context, const cl::Device& device) {
  return make<cl::CommandQueue>(context, device, CL_QUEUE_PROFILING_ENABLE);
}

Profile profile_of(const cl::Event& event) {
  GPUTIME_CL_CHECK(event.wait());
  return {timestamp(event, CL_PROFILING_COMMAND_QUEUED),
          timestamp(event, CL_PROFILING_COMMAND_SUBMIT),
          timestamp(event, CL_PROFILING_COMMAND_START), timestamp(event, CL_PROFILING_COMMAND_END)};
}

Duration span_of(std::span<const Profile> commands) {
  if (commands.empty()) throw std::invalid_argument("there are no commands to time");
  auto start = commands.front().start;
  auto end = commands.front().end;
  for (const Profile& command : commands) {
    start = std::min(start, command.start);
    end = std::max(end, command.end);
  }
  return end - start;
}

Duration busy_time(std::span<const Profile> commands) {
  Duration sum{};
  for (const Profile& command : commands) sum += command.ran();
  return sum;
}

Timing time_commands(const cl::CommandQueue& queue,
                     const std::function<std::vector<cl::Event>()>& work) {
  GPUTIME_CL_CHECK(queue.finish());
  const HostTimer timer;
  const std::vector<cl::Event> events = work();
  GPUTIME_CL_CHECK(queue.finish());
  Timing timing{timer.elapsed(), {}};
  for (const cl::Event& event : events) timing.commands.push_back(profile_of(event));
  return timing;
}

}  // namespace gputime::opencl
