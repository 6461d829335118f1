// Lab 10's program: copies an array in, computes and copies it out, whole and then in chunks.
#include <algorithm>
#include <frame/device_sampling.hpp>
#include <gputime/device.hpp>
#include <gputime/timers.hpp>

#include "measure.hpp"

namespace {

using namespace gputime::literals;
using namespace std::chrono_literals;
using frame::say;
using frame::Section;
using gputime::Bytes;
using gputime::Duration;
namespace clocks = frame::clock;

constexpr int most_chunks = 256;

frame::Program program("Copies an array in, computes and copies it out, in overlapping chunks.", 3);
std::optional<Bytes> size_flag;
int chunks = 8;
int streams = 4;
Duration compute = 2ms;

Orders orders(Orders::Lacks lacks = Orders::Lacks::nothing) {
  const Bytes memory = gputime::current_device_facts().memory;
  const Bytes size = size_flag.value_or(frame::size_for_device(64_MiB, 128));
  if (size < 64_KiB) throw frame::UsageError("--size: at least 64 KiB");
  if (size > memory / 4) {
    throw frame::UsageError(say("--size: at most a quarter of the device's ", memory));
  }
  if (compute > 100ms) throw frame::UsageError("--compute: at most 100ms");
  return {.size = size.count() / sizeof(Item),
          .pieces = static_cast<std::size_t>(chunks),
          .seed = program.seed(),
          .compute = compute,
          .streams = static_cast<std::size_t>(streams),
          .lacks = lacks};
}

void warn(Section& out, const std::optional<std::string>& fault) {
  if (fault && std::count(out.warnings.begin(), out.warnings.end(), *fault) == 0) {
    out.warnings.push_back(*fault);
  }
}

template <class TimeOnce>
Duration usual(TimeOnce time_once) {
  return frame::median_from_idle(program.samples(), time_once);
}

/// The job in one piece and one stream, measured without measure.cu.
struct Baseline {
  Duration in;
  Duration kernel;
  Duration out;
  Duration sequential;

  [[nodiscard]] Duration slowest() const { return std::max({in, kernel, out}); }
};

Baseline baseline_of(Job& job) {
  const frame::Phase phase("baseline");
  job.cut(1);
  const Chunk& whole = job.chunks().front();
  const auto time = [](auto work) { return usual([&] { return gputime::time_on_host(work); }); };
  return {time([&] { whole.copy_in(whole.stream); }), time([&] { whole.compute(whole.stream); }),
          time([&] { whole.copy_out(whole.stream); }), time([&] { job.queue_all(); })};
}

/// Rates wander between runs, so a time must be well under the slowest phase to be impossible.
std::optional<std::string> too_fast(Duration time, Duration slowest) {
  if (time >= 0.9 * slowest) return std::nullopt;
  return say("the slowest phase alone takes ", slowest);
}

/// Marks the calls of measure.cu, so that they can be found among the rest of a trace.
frame::Phase yours_in(int pieces) { return frame::Phase(say("your code, chunks: ", pieces)); }

std::string in_chunks() { return say(chunks, " chunks in ", streams, " streams"); }

void report_set_up(Section& out) {
  Job job(orders());
  const Baseline alone = baseline_of(job);
  warn(out, job.fault());
  out.add({"size", gputime::bytes_of<Item>(job.size()), clocks::set, "copied in, and as much out"});
  out.add({"copy in alone", alone.in, clocks::host, "the whole array, pinned"});
  out.add({"kernel alone", alone.kernel, clocks::host, "the whole array"});
  out.add({"copy out alone", alone.out, clocks::host, "the whole array, pinned"});
  out.add({"sequential time", alone.sequential, clocks::host, "all three, in one stream"});
  if (gputime::current_device_facts().copy_engines < 2) {
    out.notes.emplace_back(
        "This device has fewer than two copy engines, so copies in and out may take turns.");
  }
}

void report_pipeline_time(Section& out) {
  Orders blocking = orders();
  blocking.stream_flags = cudaStreamDefault;
  Job job(blocking);
  const Baseline alone = baseline_of(job);
  const auto time_in = [&](int pieces) {
    job.cut(pieces);
    const frame::Phase phase = yours_in(pieces);
    const Duration time = usual([&] { return pipeline_time(job); });
    warn(out, job.fault());
    return time;
  };
  const Duration time = time_in(chunks);
  out.add({"pipelined time", time, clocks::host, in_chunks(), too_fast(time, alone.slowest())});

  frame::Table table{"By the number of chunks",
                     clocks::host,
                     "ideal is the slowest phase, plus one chunk of the other two",
                     {"chunks", "time", "ideal"}};
  frame::Plot plot{
      .title = "Time against the number of chunks",
      .x_label = "chunks",
      .y_label = "time",
      .log_x = true,
      .series = {{"your pipeline"}, {"ideal"}},
      .limits = {{"sequential", alone.sequential}, {"bound: the slowest phase", alone.slowest()}}};
  for (int pieces = 1; pieces <= most_chunks; pieces *= 2) {
    const Duration yours = pieces == chunks ? time : time_in(pieces);
    const Duration ideal = alone.slowest() + (alone.sequential - alone.slowest()) / pieces;
    table.rows.push_back({pieces, yours, ideal});
    plot.series[0].points.push_back({pieces, yours});
    plot.series[1].points.push_back({pieces, ideal});
  }
  out.tables.push_back(table);
  out.plots.push_back(plot);
}

Duration slowest_phase() {
  Job job(orders());
  return baseline_of(job).slowest();
}

void report_lacking(Section& out, const char* name, Orders::Lacks lacks,
                    Duration (*stage)(const Job&)) {
  const Duration slowest = slowest_phase();
  const Job job(orders(lacks));
  const frame::Phase phase = yours_in(chunks);
  const Duration time = usual([&] { return stage(job); });
  out.add({name, time, clocks::host, in_chunks(), too_fast(time, slowest)});
  warn(out, job.fault());
}

void report_collect_time(Section& out) {
  report_lacking(out, "time with own results", Orders::Lacks::host_out, collect_time);
}

void report_workspace_time(Section& out) {
  report_lacking(out, "time with own workspace", Orders::Lacks::device_memory, workspace_time);
}

void report_queue_between(Section& out) {
  Job job(orders());
  const Duration slowest = baseline_of(job).slowest();
  job.cut(chunks);
  const gputime::Event start;
  const gputime::Event stop;
  const frame::Phase phase = yours_in(chunks);
  const Duration time = usual([&] {
    queue_between(job, start, stop);
    GPUTIME_CHECK(cudaEventSynchronize(stop));
    float milliseconds = 0;
    GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    return Duration(gputime::Milliseconds(milliseconds));
  });
  out.add({"time between events", time, clocks::events, in_chunks(), too_fast(time, slowest)});
  warn(out, job.fault());
}

void report_find_bound(Section& out) {
  const Job job(orders());
  std::vector<Budget> budgets;
  {
    const frame::Phase phase = yours_in(chunks);
    usual([&] { return budgets.emplace_back(find_bound(job)).bound; });
  }
  const auto median = [&](Duration Budget::*part) {
    auto next = budgets.begin();
    return frame::median_of(program.samples(), [&] { return (*next++).*part; });
  };
  const Budget budget{median(&Budget::in), median(&Budget::compute), median(&Budget::out),
                      median(&Budget::bound)};
  out.add({"copies in", budget.in, clocks::yours, "all chunks"});
  out.add({"kernels", budget.compute, clocks::yours, "all chunks"});
  out.add({"copies out", budget.out, clocks::yours, "all chunks"});
  out.add({"sum of the phases", budget.in + budget.compute + budget.out, clocks::derived,
           "those three"});
  out.add({"bound", budget.bound, clocks::derived, "what you say no pipeline can beat"});
  warn(out, job.fault());

  const Duration in_turn = usual([&] {
    return gputime::time_on_host([&] {
      cudaStream_t only = job.streams().front();
      for (const Chunk& chunk : job.chunks()) chunk.all_phases(only);
    });
  });
  // Timing a phase costs a little, but not a third as much again.
  if (budget.in + budget.compute + budget.out > 1.3 * in_turn + 50us) {
    out.warnings.push_back(say("with no overlap at all, these chunks take only ", in_turn));
  }
}

void report_shrink_time(Section& out) {
  const Clip clip(orders());
  const frame::Phase phase = yours_in(chunks);
  const Duration time = usual([&] { return shrink_time(clip); });
  if (frame::not_written(out, time == Duration::zero())) return;
  const Bytes bytes = gputime::bytes_of<Item>(clip.frames() * clip.frame_size());
  out.add({"shrink time", time, clocks::yours,
           say(clip.frames(), " frames, ", bytes, " in and half as much out"),
           why_impossible_on_link(gputime::current_device_facts(), bytes, time)});
  warn(out, clip.fault());
}

void report_gain(const frame::Report& report, Section& out) {
  frame::add_ratio(report, out, "speedup", "sequential time", "pipelined time");
  frame::add_ratio(report, out, "best possible speedup", "sequential time", "bound");
  frame::add_ratio(report, out, "phases against the whole", "sum of the phases", "sequential time");
}

}  // namespace

int main(int argc, char** argv) {
  frame::Flags& flags = program.flags();
  flags.add("--size", size_flag,
            "The size of the array, from 64 KiB (default: 64 MiB, or less on a small device)");
  flags.add("--chunks", chunks, 1, most_chunks, "How many chunks it is cut into");
  flags.add("--streams", streams, 1, 16, "How many streams the chunks take in turn");
  flags.add("--compute", compute, "About how long the kernel takes for the whole array");
  program.section("set_up", "the job in one piece", report_set_up);
  program.section("pipeline_time", "chunks in several streams", report_pipeline_time);
  program.section("collect_time", "results in memory of your own", report_collect_time);
  program.section("workspace_time", "device memory of your own", report_workspace_time);
  program.section("queue_between", "two events around many streams", report_queue_between);
  program.section("find_bound", "how fast could it be?", report_find_bound);
  program.section("shrink_time", "on your own", report_shrink_time);
  program.summary("gain", "what the pipeline gains", report_gain);
  return program.run(argc, argv);
}
