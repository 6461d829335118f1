// What is true of a right answer to each stage of lab 10.
#include <algorithm>
#include <array>
#include <frame/copy_window.hpp>
#include <frame/reading.hpp>
#include <gputime/device.hpp>
#include <gputime/spin.hpp>

#include "10_overlap/overlap.hpp"
#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::Reading;
using frame::say;
using frame::Trial;
using Kind = Call::Kind;

constexpr const char* whole_pipeline = "from the first copy's start to the last one's end took";

frame::Duty right_data(const std::optional<std::string>& fault) {
  return {!fault, "wrong_result", fault.value_or("")};
}

/// Whether memory was got or freed between two readings of a clock, or two events.
bool timed_memory(const Journal& journal) {
  bool started = false;
  bool managed = false;
  for (const Call& call : journal.calls) {
    managed = managed || (started && manages_memory(call));
    if (call.kind != Kind::read_clock && call.kind != Kind::record_event) continue;
    if (managed) return true;
    started = true;
  }
  return false;
}

std::optional<Miss> judge_pipeline(const Trial& trial, const Pass& pass, Duration step,
                                   Reading reading) {
  if (pass.complete()) {
    const Duration reported(reading.reported.number);
    reading.truth = frame::window_of(reading.journal, pass.copies()).nearest(reported);
  }
  if (pass.complete() && reading.duties.front().done) {
    if (auto miss = find_serialisation(reading.journal, pass, step)) return miss;
  }
  return frame::judge(trial, reading);
}

/// Passes if `stage` runs a Job or a Clip as a pipeline, and returns its time.
template <class Work>
void expect_pipeline(Duration (*stage)(const Work&), unsigned stream_flags, Orders::Lacks lacks) {
  skip_unless_streams_overlap();
  frame::hold_trials([&](const Trial& trial) {
    Orders orders = draw_orders(4);
    orders.stream_flags = stream_flags;
    orders.lacks = lacks;
    const Work work(orders);
    const Duration step = trial.draw(400us, 1600us);
    const frame::Plant plant = pipeline_plant(step, extent_of(work), trial.round);
    Duration reported{};
    Reading reading{
        frame::watch(plant, [&] { reported = stage(work); }), reported, whole_pipeline, {}};
    reading.duties = {right_data(work.fault())};
    if (timed_memory(reading.journal)) reading.too_long = "set_up_timed";

    // The timed pass need not be the last, but the last one names the mistake.
    std::optional<Miss> last_miss;
    for (const Pass& pass : passes_in(reading.journal, extent_of(work))) {
      std::optional<Miss> miss = judge_pipeline(trial, pass, step, reading);
      if (!miss) return miss;
      if (!last_miss) last_miss = miss;
    }
    return last_miss;
  });
}

/// The duty to make no call, before the check's own wait, that could hold the host back.
frame::Duty never_waited(const Journal& journal) {
  const Duration own_wait = journal.all(Kind::wait).back().on_host.start;
  for (const Call& call : journal.calls) {
    const bool waits = call.kind == Kind::wait || call.kind == Kind::query ||
                       call.kind == Kind::sleep || call.kind == Kind::free ||
                       call.kind == Kind::unpin || (call.kind == Kind::copy && !call.async);
    if (waits && call.on_host.start < own_wait) {
      return {false, "host_waited",
              say("your function spent ", call.on_host.length(), " in ", call.name)};
    }
  }
  return {true, "", ""};
}

/// Of the times for which one resource was busy in each pass, the nearest to `reported`.
template <class SpansOf>
Reading read_phase(const Journal& journal, const std::vector<Pass>& passes, const char* name,
                   Duration reported, SpansOf spans_in) {
  Reading reading{journal, reported, say(name, " were under way for"), {}};
  for (const Pass& pass : passes) {
    const Spans spans = spans_in(pass);
    const Duration busy = busy_time(spans);
    const bool first = reading.truth == Duration::zero();
    if (spans.empty() || (!first && abs(busy - reported) >= abs(reading.truth - reported)))
      continue;
    reading.truth = busy;
    const Duration sum = sum_of(spans);
    reading.mistakes.clear();
    if (sum > 1.2 * busy) {
      reading.mistakes = {{"time_counted_twice", sum, "Several were under way at once"}};
    }
  }
  return reading;
}

/// Whether the figure is longer than any window that was timed, which no delay can bring about.
bool is_a_sum(const Reading& reading) {
  const std::vector<Call> windows = reading.journal.all(Kind::elapsed_time);
  return !windows.empty() && !reading.journal.has(Kind::read_clock) &&
         std::all_of(windows.begin(), windows.end(), [&](const Call& window) {
           return 1.1 * window.elapsed < Duration(reading.reported.number);
         });
}

void expect_true_bound(const Budget& budget, std::size_t chunks) {
  // Wide enough for a bound that was measured by itself.
  constexpr double tolerance = 0.05;
  const Duration slowest = std::max({budget.in, budget.compute, budget.out});
  const Duration one_way_at_a_time = std::max(budget.in + budget.out, budget.compute);
  const Duration with_its_ends =
      slowest + (budget.in + budget.compute + budget.out - slowest) / chunks;
  // With one copy engine the directions do take turns, so both bounds hold and that one is tighter.
  const bool shares_an_engine = gputime::current_device_facts().copy_engines < 2 &&
                                abs(budget.bound - one_way_at_a_time) < abs(budget.bound - slowest);
  const char* const beaten = "Small chunks, copied both ways at once, would beat yours";
  frame::expect_value(
      budget.bound, shares_an_engine ? one_way_at_a_time : slowest,
      say("with phases of ", budget.in, ", ", budget.compute, " and ", budget.out,
          ", the bound is"),
      {{"wrong_bound", with_its_ends, beaten}, {"wrong_bound", one_way_at_a_time, beaten}},
      "wrong_bound", tolerance);
}

}  // namespace

INVARIANT(pipeline_time, "copies go on beside kernels, in streams that heed the default one") {
  expect_pipeline(pipeline_time, cudaStreamDefault, Orders::Lacks::nothing);
}

INVARIANT(collect_time, "copies go on beside kernels, and pinning is not timed") {
  expect_pipeline(collect_time, cudaStreamNonBlocking, Orders::Lacks::host_out);
}

INVARIANT(workspace_time, "copies go on beside kernels, and allocating is not timed") {
  expect_pipeline(workspace_time, cudaStreamNonBlocking, Orders::Lacks::device_memory);
}

INVARIANT(queue_between, "the events enclose every stream's chunks, and no earlier work") {
  skip_unless_streams_overlap();
  gputime::launch_spin(nullptr, 0us);  // Its first launch loads it.
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    // Each stream is the last to finish in one of the rounds.
    Orders orders = draw_orders(Trial::rounds);
    orders.streams = Trial::rounds;
    const Job job(orders);
    const Duration step = trial.draw(400us, 1600us);
    const Duration earlier = 3 * step;
    const frame::Plant plant = pipeline_plant(step, extent_of(job), trial.round);
    const gputime::Event start;
    const gputime::Event stop;
    float milliseconds = 0;
    cudaError_t status = cudaSuccess;
    const Journal journal = frame::watch(plant, [&] {
      gputime::launch_spin(job.streams().front(), earlier);
      queue_between(job, start, stop);
      GPUTIME_CHECK(cudaDeviceSynchronize());
      status = cudaEventElapsedTime(&milliseconds, start, stop);
    });
    if (status != cudaSuccess) return Miss{"not_measured", "start or stop was never recorded"};

    const Pass pass = passes_in(journal, extent_of(job)).front();
    const frame::Span truth = frame::window_of(journal, pass.copies()).on_device;
    const Duration began_after = truth.start - journal.function.start;
    Reading reading{.journal = journal,
                    .reported = gputime::Milliseconds(milliseconds),
                    .what = whole_pipeline,
                    .truth = pass.complete() ? truth.length() : Duration::zero(),
                    .duties = {right_data(job.fault()),
                               never_waited(journal),
                               {began_after > 0.9 * earlier, "not_forked",
                                say("the earlier work took ", earlier, ", and a chunk began after ",
                                    began_after)}},
                    .mistakes = {{"earlier_work_counted", truth.length() + earlier}},
                    .too_short = "not_joined"};
    for (const Call& copy : pass.out) {
      reading.mistakes.push_back({"not_joined", copy.on_device.end - truth.start,
                                  "Only some of the streams had finished by then"});
    }
    if (auto miss = frame::judge(trial, reading)) {
      // No delay makes events that enclose the work read shorter than it.
      if (miss->cause == "not_joined") miss->delay_needed = Duration::max();
      return miss;
    }
    return find_serialisation(journal, pass, step);
  });
}

INVARIANT(find_bound, "no moment counts twice in a phase, and the slowest phase is the bound") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    const Job job(draw_orders(4));
    const Extent extent = extent_of(job);
    // Each phase is the slowest in one of the rounds.
    const Duration step = trial.draw(1ms, 4ms);
    const auto time_of = [&](int phase) {
      return step * std::array{1.0, 1.5, 2.2}.at((phase + trial.round) % 3);
    };
    const frame::Plant plant{.kernel = [&](unsigned, unsigned) { return time_of(1); },
                             .copy =
                                 [&](const Call& copy, const std::vector<Call>&) {
                                   const bool in = copy.direction == cudaMemcpyHostToDevice;
                                   return time_of(in ? 0 : 2) * chunks_in(copy, extent);
                                 }};
    Budget budget;
    const Journal journal = frame::watch(plant, [&] { budget = find_bound(job); });
    const std::vector<Pass> passes = passes_in(journal, extent);
    for (Reading reading : {read_phase(journal, passes, "copies in", budget.in,
                                       [](const Pass& pass) { return spans_of(pass.in); }),
                            read_phase(journal, passes, "kernels", budget.compute,
                                       [](const Pass& pass) { return pass.kernels; }),
                            read_phase(journal, passes, "copies out", budget.out,
                                       [](const Pass& pass) { return spans_of(pass.out); })}) {
      if (passes.front().complete()) reading.duties = {right_data(job.fault())};
      std::optional<Miss> miss = frame::judge(trial, reading);
      if (!miss) continue;
      if (miss->cause == "time_counted_twice" && is_a_sum(reading))
        miss->delay_needed = Duration::max();
      return miss;
    }
    expect_true_bound(budget, extent.pieces);
    return std::nullopt;
  });
}

INVARIANT(shrink_time, "frames overlap, and only the pipeline is timed") {
  expect_pipeline(shrink_time, cudaStreamNonBlocking, Orders::Lacks::nothing);
}
