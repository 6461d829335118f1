#include "helpers.hpp"

namespace {

Duration polls_the_timestamp(const Numbers& n) {
  const cl::Event event = scramble(n);
  n.queue().flush();
  while (stamp(event, CL_PROFILING_COMMAND_END) == 0) std::this_thread::sleep_for(50us);
  return since(event);
}

Duration subtracts_doubles(const Numbers& n) {
  const cl::Event event = ended(scramble(n));
  return gputime::Nanoseconds(stamp(event, CL_PROFILING_COMMAND_END)) -
         gputime::Nanoseconds(stamp(event, CL_PROFILING_COMMAND_START));
}

Duration sleeps(const Numbers& n) {
  const cl::Event event = scramble(n);
  n.queue().flush();
  std::this_thread::sleep_for(20ms);
  return since(event);
}

Duration waits_afterwards(const Numbers& n) {
  const Duration time = since(scramble(n));
  n.queue().finish();
  return time;
}

const frame::Attempts<decltype(kernel_time)> kernel_time_attempts(
    "kernel_time",
    {{"polls the event's status", frame::passes,
      [](const Numbers& n) { return since(polled(n.queue(), scramble(n))); }},
     {"polls the timestamp", frame::passes, polls_the_timestamp},
     {"subtracts as doubles", frame::passes, subtracts_doubles},
     {"stops at START", "wrong_timestamps",
      [](const Numbers& n) {
        const cl::Event event = ended(scramble(n));
        return since(event, CL_PROFILING_COMMAND_QUEUED) - since(event);
      }},
     {"sleeps in place of a wait", "read_too_early", sleeps},
     {"waits after reading", "read_too_early", waits_afterwards},
     {"runs it twice", "runs_added_up",
      [](const Numbers& n) { return since(ended(scramble(n))) + since(ended(scramble(n))); }},
     {"is negative", "not_a_measurement",
      [](const Numbers& n) { return -since(ended(scramble(n))); }}});

}  // namespace

Duration kernel_time(const Numbers& n) { return kernel_time_attempts.chosen()(n); }
