#include <algorithm>
#include <cmath>
#include <frame/reading.hpp>
#include <map>
#include <utility>

namespace frame {
namespace {

using Kind = Call::Kind;

bool is_rate(const Reading& reading) { return reading.reported.unit == "B/s"; }

/// The time that a reported time or rate stands for.
Duration as_time(const Value& value, const Reading& reading) {
  if (value.unit != "B/s") return Duration(value.number);
  return reading.bytes / gputime::Rate::from_bytes_per_second(value.number);
}

std::string compare(const Reading& reading) {
  const Value truth = is_rate(reading) ? Value(reading.bytes / reading.truth) : reading.truth;
  return say("you reported ", reading.reported, "; ", reading.what, " ", truth);
}

/// Whether a pair of events, or of clock reads, enclosed a good part of the work.
bool window_held_the_work(const Reading& reading) {
  const Journal& journal = reading.journal;
  Duration held{};
  for (const Call& call : journal.all(Kind::elapsed_time)) held = std::max(held, call.elapsed);
  if (const std::vector<Call> reads = journal.all(Kind::read_clock); !reads.empty()) {
    const Span work = journal.device_work();
    held = std::max(held, std::min(work.end, reads.back().on_host.end) -
                              std::max(work.start, reads.front().on_host.start));
  }
  return held > reading.truth / 2;
}

bool polled(const Journal& journal) {
  return std::any_of(journal.calls.begin(), journal.calls.end(), [](const Call& call) {
    return call.kind == Kind::query || call.status == cudaErrorNotReady;
  });
}

/// Some work from when it was queued, as far as is known, until its end.
struct Work {
  Span span;
  int thread = 0;
};

std::vector<Work> work_in(const Journal& journal) {
  std::vector<Work> work;
  for (const KernelRun& run : journal.kernels) work.push_back({run.on_device});
  for (const Call& copy : journal.all(Kind::copy)) {
    if (copy.async) work.push_back({{copy.on_host.start, copy.on_device.end}, copy.thread});
  }
  return work;
}

/// For each sleep during work that its thread had not waited for, what that thread did next.
std::vector<Kind> after_sleeps(const Journal& journal, const std::vector<Work>& all_work) {
  struct Thread {
    Duration waited = Duration::min();
    bool slept = false;
  };
  std::map<int, Thread> threads;
  std::vector<Kind> next;
  for (const Call& call : journal.calls) {
    Thread& thread = threads[call.thread];
    if (std::exchange(thread.slept, false)) next.push_back(call.kind);
    if (call.kind == Kind::wait || (call.kind == Kind::copy && !call.async)) {
      thread.waited = call.on_host.end;
    }
    if (call.kind != Kind::sleep) continue;
    thread.slept = std::any_of(all_work.begin(), all_work.end(), [&](const Work& work) {
      return work.thread == call.thread && thread.waited < work.span.start &&
             work.span.start < call.on_host.end && call.on_host.start < work.span.end;
    });
  }
  return next;
}

Duty no_sleep_through(const Journal& journal, const std::vector<Work>& work) {
  // A clock read beside events may be no part of the figure.
  const Kind timer = journal.has(Kind::elapsed_time) ? Kind::elapsed_time : Kind::read_clock;
  const std::vector<Kind> next = after_sleeps(journal, work);
  return {polled(journal) || std::find(next.begin(), next.end(), timer) == next.end(), "slept",
          "your function slept, and then read its timer without asking whether the work had ended"};
}

/// What no amount of noise explains: there is no measurement, or no work to measure.
std::optional<Miss> find_omission(const Reading& reading) {
  const Journal& journal = reading.journal;
  const double number = reading.reported.number;
  const std::string reported = say("you reported ", reading.reported);
  if (number == 0 && journal.calls.empty() && journal.kernels.empty()) {
    return Miss{"not_written", "the function does nothing yet"};
  }
  if (!std::isfinite(number) || number < 0) return Miss{"not_a_measurement", reported};
  if (reading.truth == Duration::zero()) {
    return Miss{"work_skipped", reported + ", but the work to be timed never ran"};
  }
  for (const Duty& duty : reading.duties) {
    if (!duty.done) return Miss{duty.cause, duty.evidence};
  }
  if (reading.may_sleep) return std::nullopt;
  const Duty awake = no_sleep_through(journal, work_in(journal));
  return awake.done ? std::nullopt : std::optional(Miss{awake.cause, awake.evidence});
}

const Mistake* closest_mistake(const Trial& trial, const Reading& reading, Duration measured) {
  // Looser than a pass, since it only chooses the hint, but always nearer than the truth is.
  constexpr double likeness = 0.15;
  const Mistake* closest = nullptr;
  Duration distance = abs(measured - reading.truth);
  for (const Mistake& mistake : reading.mistakes) {
    const Duration gives = as_time(mistake.gives, reading);
    const Duration off = abs(measured - gives);
    if (off < distance && (off < likeness * gives || trial.agrees(measured, gives))) {
      closest = &mistake;
      distance = off;
    }
  }
  return closest;
}

Miss diagnose(const Trial& trial, const Reading& reading, Duration measured) {
  const Journal& journal = reading.journal;
  const std::string evidence = compare(reading);
  const auto also = [&](const std::string& more) {
    return more.empty() ? evidence : evidence + ". " + more;
  };
  if (!journal.has(Kind::read_clock) && !journal.has(Kind::read_cpu_clock) &&
      !journal.has(Kind::elapsed_time)) {
    return {"not_measured", also("Your function read no clock and no event")};
  }
  const bool slept = !reading.may_sleep && !after_sleeps(journal, work_in(journal)).empty();
  if (slept && !polled(journal)) return {"slept", also("Your function slept")};
  if (const Mistake* mistake = closest_mistake(trial, reading, measured)) {
    return {mistake->cause, also(mistake->evidence)};
  }
  const double ratio = measured / reading.truth;
  // A launch takes about a thousandth as long as a planted kernel, which looks like a slip of
  // units.
  const bool slip = ratio > 0.5 && ratio < 2 ? is_rate(reading) && is_unit_slip(ratio, true, 0.02)
                                             : window_held_the_work(reading) &&
                                                   is_unit_slip(ratio, is_rate(reading), 0.2);
  // Noise can blur the factor, but no timer reads a hundred times as long as the whole function.
  const bool outlasts_the_call =
      measured > 100 * std::max(journal.function.length(), reading.truth);
  if (slip || (outlasts_the_call && std::isfinite(ratio))) {
    return {"wrong_unit",
            also(say("Yours is ", times(is_rate(reading) ? 1 / ratio : ratio), " that"))};
  }
  if (slept && ratio > 1 && !journal.has(Kind::elapsed_time)) {
    return {"slept", also("Your function slept between its queries, and so saw the end late")};
  }
  return {ratio < 1 ? reading.too_short : reading.too_long, evidence};
}

}  // namespace

Duty no_sleep_through(const Journal& journal, Span work) {
  return no_sleep_through(journal, std::vector{Work{work}});
}

std::optional<Miss> judge(const Trial& trial, const Reading& reading) {
  if (auto omission = find_omission(reading)) return omission;
  const Duration measured = as_time(reading.reported, reading);
  if (trial.agrees(measured, reading.truth)) {
    note_pass(compare(reading));
    return std::nullopt;
  }
  Miss miss = diagnose(trial, reading, measured);
  // Delays lengthen a window. They shorten a reading only by lengthening the truth of another run,
  // which can't make it a small fraction of that truth.
  const bool far_too_short = measured < reading.truth / 20;
  if (!far_too_short && std::isfinite(measured.count())) {
    miss.delay_needed = abs(measured - reading.truth);
  }
  return miss;
}

void expect_true_reading(const std::function<Reading(const Trial&)>& take) {
  hold_trials([&](const Trial& trial) { return judge(trial, take(trial)); });
}

}  // namespace frame
