// Lab 02's program: times queued work with the functions in measure.cu.
#include <algorithm>
#include <cmath>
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
using gputime::current_device_facts;
using gputime::Duration;
namespace clocks = frame::clock;

frame::Program program("Smooths a signal on the GPU, and times the kernel and the copies.", 5);
std::optional<Bytes> size_flag;
Duration busy = 10ms;

Bytes signal_size() {
  // A card that also drives a display stops a kernel after a few seconds.
  if (busy > 1s) throw frame::UsageError("--kernel-time: at most 1s");
  const Bytes size = size_flag.value_or(frame::size_for_device(16_MiB, 256));
  if (size.count() % sizeof(float) != 0) {
    throw frame::UsageError(say("--size: ", size.count(), " B is not a whole number of floats"));
  }
  return size;
}

Signal make_signal(Duration runs_for) {
  return {signal_size().count() / sizeof(float), runs_for, program.seed()};
}

Signal signal_on_device(Duration runs_for) {
  Signal s = make_signal(runs_for);
  s.upload();
  return s;
}

/// Leaves the device idle, with no unread error for the next launch to be blamed for.
void settle() {
  GPUTIME_CHECK(cudaDeviceSynchronize());
  cudaGetLastError();
}

Duration median(Duration (*stage)(const Signal&), const Signal& s) {
  return frame::median_of(program.samples(), [&] {
    const Duration time = stage(s);
    settle();
    return time;
  });
}

std::optional<std::string> too_fast_a_kernel(Duration time) {
  return why_impossible_in_memory(current_device_facts(), 2 * signal_size(), time);
}

std::optional<std::string> too_fast_a_copy(Duration time) {
  return why_impossible_on_link(current_device_facts(), signal_size(), time);
}

std::optional<std::string> too_fast_a_smooth(Duration time) {
  // The device's clock and the host's may differ a little.
  if (time < 0.98 * busy) return say("the kernel is made to run for ", busy);
  return too_fast_a_kernel(time);
}

void report_set_up(Section& out) {
  out.add(
      {"signal size", signal_size(), clocks::set, "the input, and as much again for the output"});
  if (busy > Duration::zero()) {
    out.add({"kernel time", busy, clocks::set,
             "the least that smooth runs for, except in fastest_block"});
  }
}

void report_copy_time(Section& out) {
  const Signal s = signal_on_device(busy);
  const Duration time = median(copy_time, s);
  out.add({"copy time", time, clocks::host, "one copy to the host", too_fast_a_copy(time)});
  out.add({"copy rate", signal_size() / time, clocks::derived, "signal size ÷ copy time",
           too_fast_a_copy(time)});
  frame::warn_if_wrong(out, s.host_mismatch());
}

/// The section of a stage that returns the time of one smooth.
frame::Program::Measure kernel_section(const char* figure, const char* clock,
                                       Duration (*stage)(const Signal&),
                                       Signal (*prepare)(Duration)) {
  return [=](Section& out) {
    const Signal s = prepare(busy);
    const Duration time = median(stage, s);
    out.add({figure, time, clock, "one smooth, no copies", too_fast_a_smooth(time)});
    frame::warn_if_wrong(out, s.device_mismatch());
  };
}

void report_fastest_block(Section& out) {
  const Signal s = signal_on_device(Duration::zero());
  const std::vector<unsigned> candidates{32, 64, 128, 256, 512, 1024, 2048};
  const Choice best = fastest_block(s, candidates);
  settle();
  if (std::count(candidates.begin(), candidates.end(), best.threads_per_block) == 0) {
    out.warnings.push_back(say("the choice, ", best.threads_per_block, ", is not a candidate"));
    return;
  }
  const int most = current_device_facts().max_threads_per_block;
  std::optional<std::string> refused;
  if (std::cmp_greater(best.threads_per_block, most)) {
    refused = say("a block on this device has at most ", most, " threads");
  }
  out.add(
      {"fastest block", best.threads_per_block, clocks::derived,
       say("threads, of the powers of two from ", candidates.front(), " to ", candidates.back()),
       refused});
  out.add({"fastest time", best.time, clocks::host, "one smooth at its own speed, no copies",
           refused ? "a launch that fails runs for no time" : too_fast_a_kernel(best.time)});

  frame::Plot plot{.title = "Kernel time against block size",
                   .x_label = "threads in a block",
                   .y_label = "time by the host clock",
                   .log_x = true,
                   .log_y = true,
                   .series = {{"each block size"}},
                   .limits = {{"the memory's peak",
                               2 * signal_size() / current_device_facts().peak_memory_bandwidth},
                              {"the largest block", most, true}}};
  for (const unsigned threads : candidates) {
    if (std::cmp_greater(threads, most)) continue;
    const Duration time = frame::median_of(program.samples(), [&] {
      return gputime::time_on_host([&] { s.launch(nullptr, threads); });
    });
    plot.series[0].points.push_back({threads, time});
  }
  if (std::isfinite(best.time.count()) && best.time > Duration::zero()) {
    plot.series.push_back({"your choice", {{best.threads_per_block, best.time}}});
  }
  out.plots.push_back(plot);
  frame::warn_if_wrong(out, s.device_mismatch());
}

void report_waits(Section& out) {
  const Signal s = signal_on_device(busy);
  frame::Table table{.title = "What a wait costs",
                     .clock = "host clock and CPU time",
                     .includes = "the mean of one launch of smooth and a wait for an event",
                     .columns = {"event", "time passed", "CPU time used"}};
  const auto add_row = [&](const char* name, unsigned flags) {
    const gputime::Event done(flags);
    const gputime::HostTimer timer;
    const std::clock_t start = std::clock();
    // Some systems count CPU time in ticks of 10 ms, so one window holds all the samples.
    for (int i = 0; i < program.samples(); ++i) {
      s.launch();
      GPUTIME_CHECK(cudaGetLastError());
      GPUTIME_CHECK(cudaEventRecord(done));
      GPUTIME_CHECK(cudaEventSynchronize(done));
      frame::progress(i + 1, program.samples());
    }
    const Duration used(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    table.rows.push_back({name, timer.elapsed() / program.samples(), used / program.samples()});
  };
  add_row("cudaEventDefault", cudaEventDefault);
  add_row("cudaEventBlockingSync", cudaEventBlockingSync);
  out.tables.push_back(table);
}

void report_step_times(Section& out) {
  const Batch batch(signal_size().count() / sizeof(float), program.seed());
  StepTimes times;
  // The first of the two is a warm-up.
  for (int run = 0; run < 2; ++run) {
    batch.queue_earlier_batch(busy);
    times = step_times(batch);
    settle();
  }
  const Duration sum = times.copy_in + times.kernel + times.copy_back;
  if (frame::not_written(out, sum == Duration::zero())) return;
  const char* const clock = clocks::yours;
  out.add({"copy in", times.copy_in, clock, "to the device", too_fast_a_copy(times.copy_in)});
  out.add({"square", times.kernel, clock, "the kernel alone", too_fast_a_kernel(times.kernel)});
  out.add({"copy back", times.copy_back, clock, "to the host", too_fast_a_copy(times.copy_back)});
  frame::warn_if_wrong(out, batch.host_mismatch());
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add("--size", size_flag,
                      "The size of the signal (default: 16 MiB, or less on a small device)");
  program.flags().add("--kernel-time", busy, "How long smooth is made to run, from 0 to 1s");
  program.section("set_up", "what is known beforehand", report_set_up);
  program.section("copy_time", "the copy after a kernel", report_copy_time);
  program.section("event_time", "the kernel, by events",
                  kernel_section("event time", clocks::events, event_time, signal_on_device));
  program.section("stream_time", "the kernel, in a stream",
                  kernel_section("stream time", clocks::events, stream_time, make_signal));
  program.section("fastest_block", "the fastest block size", report_fastest_block);
  program.section("sleeping_time", "the kernel, while the host sleeps",
                  kernel_section("sleeping time", clocks::yours, sleeping_time, signal_on_device));
  program.section("waits", "two ways to wait, timed by the program", report_waits);
  program.section("step_times", "on your own", report_step_times);
  return program.run(argc, argv);
}
