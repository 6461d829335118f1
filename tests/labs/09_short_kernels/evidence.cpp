#include "evidence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "workload.hpp"

using gputime::Samples;
using Kind = Call::Kind;

namespace {

/// A gate that is never opened gives up by itself. The figure is then true, but only `open` would
/// have said so if the deadline had come in the middle of the batch.
std::optional<frame::Miss> find_gate_left_closed(const Journal& journal) {
  constexpr Duration half_a_deadline = std::chrono::milliseconds(500);
  for (const Call& wait : journal.all(Kind::wait)) {
    const auto next = std::find_if(
        journal.kernels.begin(), journal.kernels.end(),
        [&](const frame::KernelRun& run) { return run.on_device.end > wait.on_host.start; });
    if (next == journal.kernels.end()) break;
    const Duration idle = std::min(next->on_device.start, wait.on_host.end) - wait.on_host.start;
    if (idle < half_a_deadline) continue;
    return frame::Miss{
        "gate_timed_out",
        frame::say("the host waited for ", idle,
                   " before the first kernel began, as for a gate that is never opened"),
        idle};
  }
  return std::nullopt;
}

}  // namespace

Duration mean_of_a_batch(const std::vector<Duration>& times, std::size_t count, Duration reported) {
  count = std::min(count, times.size());
  Samples means;
  Duration sum{};
  for (std::size_t i = 0; i < times.size(); ++i) {
    sum += times[i] - (i < count ? Duration::zero() : times[i - count]);
    if (i + 1 >= count) means.add(sum / count);
  }
  if (means.empty()) return {};
  // A median of single runs can be below every mean.
  const Duration least = *std::min_element(times.begin(), times.end());
  return reported > least ? std::min(reported, means.max()) : least;
}

std::vector<Duration> later_steps(const Samples& launches) {
  constexpr std::size_t each = Controller::launches_per_step;
  std::vector<Duration> steps(std::max<std::size_t>(launches.size() / each, 1) - 1);
  for (std::size_t i = 0; i < steps.size() * each; ++i) steps[i / each] += launches[each + i];
  return steps;
}

bool device_was_starved(const Journal& journal, const Samples& queued_at, int launches) {
  // An empty kernel's launches are timed for their floor, and a graph's aren't queued one by one.
  const std::vector<frame::KernelRun>& runs = journal.kernels;
  if (!journal.kernel_times(ShortKernel::empty).empty() || runs.size() != queued_at.size()) {
    return false;
  }
  int queued_in_time = 0;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (queued_at[i] < runs[i - 1].on_device.end) ++queued_in_time;
  }
  return queued_in_time <= launches / 4;
}

bool uploads_a_graph(const Call& call, const std::vector<Call>& earlier) {
  if (call.kind != Kind::launch_graph && call.kind != Kind::upload_graph) return false;
  const auto last = std::find_if(earlier.rbegin(), earlier.rend(),
                                 [&](const Call& before) { return before.graph == call.graph; });
  return last == earlier.rend() || last->kind == Kind::instantiate;
}

bool instantiated_in_window(const Journal& journal, Duration window) {
  const std::vector<Call> reads = journal.all(Kind::elapsed_time);
  // Right code may time the instantiation too, and report another window.
  if (reads.empty() || !(abs(reads.back().elapsed - window) < window / 1000)) return false;
  bool started = false;
  bool since_start = false;
  bool in_window = false;
  for (const Call& call : journal.calls) {
    if (call.kind == Kind::instantiate) since_start = started;
    if (call.kind != Kind::record_event) continue;
    if (call.event == reads.back().event) in_window = since_start;
    if (call.event == reads.back().start_event) {
      started = true;
      since_start = false;
    }
  }
  return in_window;
}

frame::Duty graph_of(int launches, const Journal& journal) {
  const std::vector<Call> replays = journal.all(Kind::launch_graph);
  if (replays.empty()) return {false, "no_graph", "the kernels ran, but no graph did"};
  const auto of_last = std::count_if(replays.begin(), replays.end(), [&](const Call& replay) {
    return replay.graph == replays.back().graph;
  });
  return {std::cmp_greater_equal(journal.kernels.size(), launches * of_last), "batch_too_short",
          frame::say("you were asked for a graph of ", launches, " launches, and ", of_last,
                     " replays ran ", journal.kernels.size())};
}

std::optional<frame::Miss> judge_mean(const frame::Trial& trial, frame::Reading reading, int count,
                                      const char* proven) {
  if (proven != nullptr) reading.too_long = proven;
  std::optional<frame::Miss> miss = judge(trial, reading);
  if (!miss) return find_gate_left_closed(reading.journal);
  const Duration error = Duration(reading.reported.number) - reading.truth;
  const bool dutiful = std::all_of(reading.duties.begin(), reading.duties.end(),
                                   [](const frame::Duty& duty) { return duty.done; });
  if (!dutiful || !std::isfinite(error.count()) || reading.truth == Duration::zero() ||
      miss->cause == "not_measured" || miss->cause == "slept") {
    return miss;
  }
  const bool certain = proven != nullptr && error > Duration::zero();
  miss->delay_needed = certain ? Duration::max() : count * abs(error);
  return miss;
}
