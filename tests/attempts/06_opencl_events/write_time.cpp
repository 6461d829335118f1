#include "helpers.hpp"

namespace {

Duration median_of_five(const Numbers& n) {
  const cl::CommandQueue queue(n.context(), n.device(), cl::QueueProperties::Profiling);
  gputime::Samples times;
  for (int i = 0; i < 5; ++i) times.add(since(ended(write(n, queue))));
  return times.median();
}

Duration checks_the_status(const Numbers& n) {
  const cl::Event event = ended(write(n, cl::CommandQueue(n.context(), n.device())));
  cl_ulong end = 0;
  GPUTIME_CL_CHECK(event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end));
  return since(event);
}

Duration host_clock(const Numbers& n) {
  const auto start = std::chrono::steady_clock::now();
  ended(write(n));
  return std::chrono::steady_clock::now() - start;
}

Duration writes_half(const Numbers& n) {
  cl::Event event;
  n.queue().enqueueWriteBuffer(n.buffer(), CL_TRUE, 0, n.bytes() / 2, n.host(), nullptr, &event);
  return since(ended(event));
}

const frame::Attempts<decltype(write_time)> write_time_attempts(
    "write_time", {{"uses the ready queue", frame::passes,
                    [](const Numbers& n) { return since(ended(write(n))); }},
                   {"takes a median in its own queue", frame::passes, median_of_five},
                   {"only checks the status", "profiling_off", checks_the_status},
                   {"falls back on the host's clock", "events_not_read", host_clock},
                   {"writes half", "wrong_result", writes_half},
                   {"starts at QUEUED", "queue_wait_counted", [](const Numbers& n) {
                      return since(ended(write(n)), CL_PROFILING_COMMAND_QUEUED);
                    }}});

}  // namespace

Duration write_time(const Numbers& n) { return write_time_attempts.chosen()(n); }
