#include <algorithm>
#include <cmath>
#include <frame/cl_watch.hpp>

namespace frame::opencl {
namespace {

// The function reads the very timestamps that the check does, so only rounding can part them.
constexpr double float_rounding = 1e-6;
// That of two timestamps which count from 1970, if each passed through a double.
constexpr Duration double_rounding = gputime::Nanoseconds(256);

bool fits(Duration measured, const Method& method, Duration slack = {}) {
  if (method.gives.empty()) return false;
  const auto [least, most] = std::minmax_element(method.gives.begin(), method.gives.end());
  const Duration allowed = slack + float_rounding * *most;
  return measured >= *least - allowed && measured <= *most + allowed;
}

Duration nearest(Duration measured, const Method& method) {
  return *std::min_element(method.gives.begin(), method.gives.end(), [&](Duration a, Duration b) {
    return abs(a - measured) < abs(b - measured);
  });
}

}  // namespace

std::vector<Profile> Journal::profiles(cl_command_type type) const {
  std::vector<Profile> found;
  for (const Command& command : commands) {
    if (command.type == type && command.profiled) found.push_back(command.profile);
  }
  return found;
}

std::vector<Method> single_command(const Journal& journal, cl_command_type type) {
  const std::vector<Profile> runs = journal.profiles(type);
  Method ran;
  Method from_queued{"queue_wait_counted", {}, "Yours begins before the command did"};
  Method from_submit = from_queued;
  for (const Profile& run : runs) {
    ran.gives.push_back(run.ran());
    from_queued.gives.emplace_back(run.end - run.queued);
    from_submit.gives.emplace_back(run.end - run.submit);
  }
  const Method added{
      "runs_added_up", {gputime::opencl::busy_time(runs)}, say("It ran ", runs.size(), " times")};
  return {ran, added, from_queued, from_submit};
}

void expect_timed(const Journal& journal, cl_command_type type, const std::string& name) {
  const bool queued = std::any_of(journal.commands.begin(), journal.commands.end(),
                                  [&](const Command& command) { return command.type == type; });
  expect(!queued || !journal.profiles(type).empty(), "profiling_off",
         "the " + name + " ran, but its event has no timestamps, even now that it has ended");
  expect(!queued || journal.timestamps_refused == 0, "read_too_early",
         "a timestamp that you asked for was refused (CL_PROFILING_INFO_NOT_AVAILABLE), though it "
         "is there now");
  if (journal.thrown) std::rethrow_exception(journal.thrown);
  expect(!journal.commands.empty(), "not_written", "the function queues no command");
  expect(queued, "work_skipped", "the " + name + " to be timed never ran");
  expect(journal.timestamps_read > 0, "events_not_read",
         "your function read no event's timestamps, and the host's clock can't tell when the " +
             name + " started");
  expect(journal.waited, "read_too_early", "your function never waited for the " + name);
}

void expect_reading(const Value& reported, const std::string& what,
                    const std::vector<Method>& methods, gputime::Bytes bytes) {
  const bool is_rate = reported.unit == "B/s";
  const Duration measured = is_rate ? bytes / gputime::Rate::from_bytes_per_second(reported.number)
                                    : Duration(reported.number);
  const auto compare = [&](const Method& right) {
    const Duration truth = nearest(measured, right);
    return say("you reported ", reported, "; by its timestamps ", what, " ",
               is_rate ? Value(bytes / truth) : Value(truth));
  };
  const std::string evidence = compare(methods.front());
  expect(std::isfinite(measured.count()) && measured >= Duration::zero(), "not_a_measurement",
         evidence);

  // Exact matches come first, so that the cause never depends on how long a command happened to
  // run.
  for (const Method& method : methods) {
    if (!fits(measured, method)) continue;
    expect(method.cause.empty(), method.cause, evidence + ". " + method.evidence);
    return note_pass(compare(method));
  }
  for (const Method& method : methods) {
    if (!method.cause.empty()) continue;
    for (const Duration run : method.gives) {
      const double ratio = is_rate ? run / measured : measured / run;
      expect(!is_unit_slip(ratio, is_rate, 10 * float_rounding), "wrong_unit",
             say(evidence, ". Yours is ", times(ratio), " that"));
    }
    if (fits(measured, method, double_rounding)) return note_pass(compare(method));
  }
  fail("wrong_timestamps", evidence);
}

}  // namespace frame::opencl
