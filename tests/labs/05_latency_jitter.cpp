// What is true of a right answer to each stage of lab 05. The step that the machine itself shows
// after a sleep is never asserted: it is small beside what is planted, or it is part of the truth.
#include <cmath>
#include <frame/copy_window.hpp>
#include <frame/reading.hpp>
#include <set>

#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::CopyWindow;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::say;
using frame::Trial;
using gputime::Samples;
using Calls = std::vector<Call>;

Message draw_message() {
  return {gputime::Bytes(frame::random().between<std::size_t>(200, 300)), frame::random()()};
}

frame::Duty enough(std::size_t got, std::size_t count, const char* what) {
  return {got >= count, "wrong_count", say(count, " samples were asked for; ", what, " ", got)};
}

/// The last `count` of the windows must follow a pause. Any before them may be warm-ups.
frame::Duty paused(const Journal& journal, const std::vector<CopyWindow>& windows,
                   std::size_t count, Duration gap) {
  Samples idle;
  for (std::size_t i = windows.size(); i > 1 && idle.size() + 1 < count; --i) {
    idle.add(windows[i - 1].on_host.start - windows[i - 2].on_device.end);
  }
  const Duration usual = frame::typical(idle);
  // A function that never waits leaves the device no rest, but that is another mistake.
  const Calls sleeps = journal.all(Call::Kind::sleep);
  const bool slept = sleeps.size() >= count && sleeps.back().on_host.length() >= gap;
  return {slept || usual > gap / 2, "gap_skipped",
          say("a gap of ", gap, " was asked for, and the device was idle for ",
              std::max(usual, Duration::zero()))};
}

/// The true percentile that is nearest to `reported`, or zero if there was no work.
Duration nearest_percentile(const std::vector<CopyWindow>& windows, double percent,
                            Duration reported) {
  if (windows.empty()) return {};
  Samples on_device;
  Samples on_host;
  for (const CopyWindow& window : windows) {
    on_device.add(window.on_device.length());
    on_host.add(window.on_host.length());
  }
  // Textbooks differ by a rank in what they call a percentile.
  const double rank = std::min(100.0 / static_cast<double>(windows.size()), 5.0);
  return std::max(on_device.percentile(percent - rank),
                  std::min(on_host.percentile(percent + rank), reported));
}

/// Whether the thread has had a sleep of at least `least` since its last copy.
bool has_slept(const Calls& earlier, Duration least) {
  for (auto call = earlier.rbegin(); call != earlier.rend() && call->kind != Call::Kind::copy;
       ++call) {
    if (call->kind == Call::Kind::sleep && call->on_host.length() >= least) return true;
  }
  return false;
}

/// For how long the device has had nothing to do when `copy` is called for.
Duration idle_before(const Call& copy, const Calls& earlier) {
  if (earlier.empty()) return {};
  // Only the first wait after a copy marks its end. A later one finds the device idle already.
  std::optional<Duration> seen_to_end;
  for (auto call = earlier.rbegin(); call != earlier.rend(); ++call) {
    if (call->kind == Call::Kind::copy) {
      return copy.on_host.start - (call->async && seen_to_end ? *seen_to_end : call->on_host.end);
    }
    const bool asked = call->kind == Call::Kind::wait || call->kind == Call::Kind::query;
    if (asked && call->status == cudaSuccess) seen_to_end = call->on_host.end;
  }
  return copy.on_host.start - earlier.front().on_host.start;
}

std::optional<Miss> judge_wake_up(const Journal& journal, const WakeUp& reported,
                                  const WakeUp& planted, Duration copy, Duration tolerance) {
  const std::string evidence =
      say("you reported ", reported.host, " for the host and ", reported.device,
          " for the device; the check planted ", planted.host, " and ", planted.device);
  const Duration host_error = reported.host - planted.host;
  const Duration device_error = reported.device - planted.device;
  const Duration error = std::max(abs(host_error), abs(device_error));
  if (!std::isfinite((host_error + device_error).count()))
    return Miss{"not_a_measurement", evidence};
  if (!journal.has(Call::Kind::copy))
    return Miss{"work_skipped", evidence + ", and nothing was copied"};
  if (error < tolerance) {
    frame::note_pass(evidence);
    return std::nullopt;
  }
  // Looser than a pass, since it only chooses the hint.
  const auto near = [&](Duration a, Duration b) {
    return abs(a - b) < std::max(tolerance, 0.4 * error);
  };
  const double ratio = (reported.host + reported.device) / (planted.host + planted.device);
  const char* cause = "wrong_step";
  if (!journal.has(Call::Kind::read_clock) && !journal.has(Call::Kind::elapsed_time)) {
    cause = "not_measured";
  } else if (near(host_error, -device_error)) {
    cause = "wrong_side_blamed";
  } else if (near(host_error, planted.device) && near(device_error, {})) {
    cause = "counted_twice";
  } else if (near(host_error, {}) && near(device_error, copy)) {
    cause = "baseline_counted";
  } else if (frame::is_unit_slip(ratio, false, 0.25)) {
    cause = "wrong_unit";
  }
  return Miss{cause, evidence, error};
}

/// A timer that reads its clock for each of `count` trips must do so between the sleep and the
/// trip. This shows a timed pause even where the machine's delays are longer than it is.
frame::Duty starts_after_pause(const Journal& journal, std::size_t count) {
  std::size_t timed_pauses = 0;
  for (std::size_t i = 2; i < journal.calls.size(); ++i) {
    const Call::Kind before = journal.calls[i - 2].kind;
    const bool started = before == Call::Kind::read_clock || before == Call::Kind::record_event;
    if (started && journal.calls[i - 1].kind == Call::Kind::sleep &&
        journal.calls[i].kind == Call::Kind::copy)
      ++timed_pauses;
  }
  return {timed_pauses < count, "pause_counted",
          "your timer started before each pause, and not again after it"};
}

/// The trip that follows a sleep must be the one that is timed, and not a warm-up for another.
frame::Duty times_trip_after_pause(const Journal& journal, std::size_t trips, std::size_t count) {
  std::size_t untimed = 0;
  std::size_t others = 0;
  for (std::size_t i = 1; i < journal.calls.size(); ++i) {
    if (journal.calls[i - 1].kind != Call::Kind::sleep) continue;
    ++(journal.calls[i].kind == Call::Kind::copy ? untimed : others);
  }
  return {trips < 2 * count || untimed < count || others >= count, "gap_skipped",
          "your timer did not start between each pause and the trip that followed it"};
}

/// Each round trip, from a copy of the request to the copy of its reply.
std::vector<CopyWindow> round_trips(const Journal& journal) {
  std::vector<CopyWindow> trips;
  std::optional<Call> request;
  for (const Call& copy : journal.all(Call::Kind::copy)) {
    if (copy.direction == cudaMemcpyHostToDevice) {
      request = copy;
    } else if (request) {
      trips.push_back(frame::window_of(journal, {*request, copy}));
      request.reset();
    }
  }
  return trips;
}

}  // namespace

INVARIANT(latencies, "neither the pause nor its overshoot is in a copy's time") {
  frame::expect_true_reading([](const Trial& trial) -> frame::Reading {
    constexpr int count = 3;
    const Message message = draw_message();
    const Duration copy = trial.draw(400us, 1600us);
    const Duration gap = copy * frame::random().between(1.0, 1.5);
    const Duration overshoot = copy / 2;
    // A copy straight after another is quicker, so a warm-up that spoils the pause shows.
    std::set<Duration> unrested;
    const frame::Plant plant{
        .copy =
            [&](const Call& call, const Calls& earlier) {
              if (idle_before(call, earlier) > gap / 2) return copy;
              unrested.insert(call.on_host.start);
              return copy / 2;
            },
        .host =
            [&](const Call& call, const Calls& earlier) {
              // A loop that polls between short sleeps is not the pause.
              const bool polling = !earlier.empty() && earlier.back().status == cudaErrorNotReady;
              return call.kind == Call::Kind::sleep && !polling ? overshoot : Duration::zero();
            }};
    Samples times;
    const Journal journal = frame::watch(plant, [&] { times = latencies(message, gap, count); });
    std::vector<CopyWindow> windows;
    for (const Call& call : journal.copies(cudaMemcpyDeviceToHost))
      windows.push_back(frame::window_of(journal, {call}));
    const Duration reported = frame::typical(times);
    std::vector<CopyWindow> rested = windows;
    std::erase_if(rested, [&](const CopyWindow& w) { return unrested.contains(w.on_host.start); });
    const Duration truth = nearest_percentile(rested.empty() ? windows : rested, 50, reported);
    return {.journal = journal,
            .reported = reported,
            .what = "a copy after the pause usually took",
            .truth = truth,
            .duties = {frame::right_result(message.mismatch()),
                       enough(times.size(), count, "you returned"),
                       enough(windows.size(), count, "the copies made were"),
                       paused(journal, windows, count, gap)},
            .mistakes = {{"pause_counted", truth + gap + overshoot, say("The gap was ", gap)},
                         {"pause_counted", truth + gap, say("The gap was ", gap)},
                         {"overshoot_counted", truth + overshoot,
                          say("Each sleep was about ", overshoot, " longer than asked")},
                         {"gap_skipped", truth - copy / 2,
                          "That is the time of a copy straight after another"}},
            .may_sleep = true};
  });
}

INVARIANT(wake_up_cost, "a wake-up is put down to the side that it was planted on") {
  const int shift = frame::random().between(0, 2);
  frame::hold_trials([&](const Trial& trial) -> std::optional<Miss> {
    const Message message = draw_message();
    const Duration gap = 1ms;
    const Duration step = trial.draw(600us, 2400us);
    const Duration copy = 0.6 * step;
    const int kind = (trial.round + shift) % 3;
    const WakeUp planted{kind == 0 ? 0s : step, kind == 1 ? 0s : step};
    const frame::Plant plant{
        .copy =
            [&](const Call& call, const Calls& earlier) {
              return copy + (idle_before(call, earlier) > gap / 2 ? planted.device : 0s);
            },
        .host =
            [&](const Call& call, const Calls& earlier) {
              return call.kind == Call::Kind::copy && has_slept(earlier, gap / 2) ? planted.host
                                                                                  : 0s;
            }};
    WakeUp reported{};
    const Journal journal = frame::watch(plant, [&] { reported = wake_up_cost(message, gap, 3); });
    // Wide, because the machine adds wake-ups of its own to the planted ones.
    const Duration tolerance = step / 4;
    if (auto miss = judge_wake_up(journal, reported, planted, copy, tolerance)) return miss;
    const frame::Duty data = frame::right_result(message.mismatch());
    return data.done ? std::nullopt : std::optional(Miss{data.cause, data.evidence});
  });
}

INVARIANT(slow_reply_time, "one slow trip in five sets the figure, and one far slower does not") {
  frame::expect_true_reading([](const Trial& trial) -> frame::Reading {
    constexpr int count = 50;
    const Service service(frame::random()());
    const Duration slow = trial.draw(350us, 1400us);
    const Duration gap = slow / 4;
    const frame::Plant plant{.copy = [&](const Call& copy, const Calls& earlier) {
      const auto trip = std::count_if(earlier.begin(), earlier.end(), [&](const Call& call) {
        return call.kind == Call::Kind::copy && call.direction == copy.direction;
      });
      // The slow trips all differ, so that p80 and p95 can't pass for p90.
      const auto nth = static_cast<double>(trip % count);
      return slow / 2 * (trip % count == 21 ? 4 : trip % 5 == 3 ? 1 + 0.03 * nth : 0);
    }};
    Duration reported{};
    const Journal journal =
        frame::watch(plant, [&] { reported = slow_reply_time(service, gap, count); });
    const std::vector<CopyWindow> trips = round_trips(journal);
    if (trips.empty()) return {journal, reported, "", {}};
    Samples times;
    for (const CopyWindow& trip : trips) times.add(trip.on_host.length());
    const Duration truth = nearest_percentile(trips, 90, reported);
    return {.journal = journal,
            .reported = reported,
            .what = "one trip in ten took longer than",
            .truth = truth,
            .duties = {frame::right_result(service.mismatch()),
                       enough(std::min(trips.size(), journal.kernels.size()), count,
                              "the whole trips made were"),
                       paused(journal, trips, count, gap), starts_after_pause(journal, count),
                       times_trip_after_pause(journal, trips.size(), count)},
            .mistakes = {{"wrong_percentile", times.median()},
                         {"wrong_percentile", times.mean()},
                         {"wrong_percentile", times.percentile(80)},
                         {"wrong_percentile", times.percentile(95)},
                         {"wrong_percentile", times.percentile(99)},
                         {"maximum_as_tail", times.max()},
                         {"pause_counted", truth + gap + 60us, say("The gap was ", gap)}},
            .may_sleep = true};
  });
}
