// Lab 01's program: times a vector add with the functions in measure.cu.
#include <frame/device_sampling.hpp>
#include <gputime/device.hpp>
#include <gputime/timers.hpp>
#include <limits>

#include "measure.hpp"

namespace {

using namespace gputime::literals;
using frame::say;
using frame::Section;
using gputime::Bytes;
using gputime::Duration;
namespace clocks = frame::clock;

frame::Program program("Adds two vectors of ints on the GPU and on the CPU, and times both.", 10);
std::optional<Bytes> size_flag;
int max_value = 1000;

Bytes vector_size() {
  const Bytes size = size_flag.value_or(frame::size_for_device(64_MiB, 64));
  if (size.count() % sizeof(int) != 0) {
    throw frame::UsageError(say("--size: ", size.count(), " B is not a whole number of ints"));
  }
  return size;
}

Vectors make_vectors() { return {vector_size().count() / sizeof(int), max_value, program.seed()}; }

Vectors vectors_on_device() {
  Vectors v = make_vectors();
  v.upload();
  return v;
}

template <class TimeOnce>
Duration median(TimeOnce time_once) {
  return frame::median_of(program.samples(), time_once);
}

template <class Launch>
Duration median_by_events(Launch launch) {
  return median([&] { return gputime::time_on_device(nullptr, launch); });
}

Bytes traffic(std::size_t count) { return 3 * gputime::bytes_of<int>(count); }

std::optional<std::string> too_fast(const Vectors& v, Duration time) {
  return why_impossible_in_memory(gputime::current_device_facts(), traffic(v.size()), time);
}

void report_set_up(Section& out) {
  const Vectors v = make_vectors();
  const Duration on_cpu = median([&] {
    const gputime::HostTimer timer;
    v.add_on_cpu();
    return timer.elapsed();
  });
  out.add(
      {"vector size", vector_size(), clocks::set, say(v.size(), " ints in each of three vectors")});
  out.add({"memory peak", gputime::current_device_facts().peak_memory_bandwidth, clocks::derived,
           "the device's memory clock and bus width"});
  out.add({"start-up", frame::start_up_time(), clocks::host, "making the CUDA context, once"});
  out.add({"CPU time", on_cpu, clocks::host, "the same add on one core"});
}

void report_kernel_time(Section& out) {
  const Vectors v = vectors_on_device();
  const Duration time = frame::median_from_idle(program.samples(), [&] { return kernel_time(v); });
  out.add({"kernel time", time, clocks::host, "one add, no copies", too_fast(v, time)});
  frame::warn_if_wrong(out, v.device_sum_mismatch());
}

void report_typical_time(Section& out) {
  const Vectors v = vectors_on_device();
  const Duration time = typical_time(v);
  out.add({"typical time", time, clocks::host, "one add in a new process", too_fast(v, time)});
  frame::warn_if_wrong(out, v.device_sum_mismatch());
}

void report_end_to_end_time(Section& out) {
  const Vectors v = make_vectors();
  const Duration time = median([&] { return end_to_end_time(v); });
  out.add({"end-to-end time", time, clocks::host, "copies in, add and copy back",
           why_impossible_on_link(gputime::current_device_facts(), traffic(v.size()), time)});
  frame::warn_if_wrong(out, v.host_sum_mismatch());
}

void report_event_time(Section& out) {
  const Vectors v = make_vectors();
  const Duration time = median([&] { return event_time(v); });
  out.add({"event time", time, clocks::events, "one add, no copies", too_fast(v, time)});
  frame::warn_if_wrong(out, v.device_sum_mismatch());
}

void report_bandwidth(Section& out) {
  const Vectors v = vectors_on_device();
  const gputime::Rate peak = gputime::current_device_facts().peak_memory_bandwidth;
  const auto report = [&](const std::string& kernel, void (Vectors::*launch)(std::size_t) const) {
    v.spoil_sums();
    const Duration time = median_by_events([&] { (v.*launch)(v.size()); });
    const gputime::Rate rate = bandwidth(v.size(), time);
    out.add({kernel + " bandwidth", rate, clocks::events,
             say(frame::percent(rate / peak), " of the peak, in ", time),
             too_fast(v, traffic(v.size()) / rate)});
    frame::warn_if_wrong(out, v.device_sum_mismatch());
  };
  report("plain", &Vectors::launch);
  report("vectorised", &Vectors::launch_vectorised);

  frame::Plot plot{.title = "Kernel time against size",
                   .x_label = "size of one vector",
                   .y_label = "time by events",
                   .log_x = true,
                   .log_y = true,
                   .series = {{"plain"}, {"vectorised"}, {"limit: the memory's peak"}}};
  for (std::size_t count = v.size(); count >= 1024; count /= 4) {
    const Bytes size = gputime::bytes_of<int>(count);
    plot.series[0].points.push_back({size, median_by_events([&] { v.launch(count); })});
    plot.series[1].points.push_back({size, median_by_events([&] { v.launch_vectorised(count); })});
    plot.series[2].points.push_back({size, traffic(count) / peak});
  }
  if (!plot.series[0].points.empty()) out.plots.push_back(plot);
}

void report_brighten_time(Section& out) {
  const Picture picture(vector_size().count(), program.seed());
  const Duration time = brighten_time(picture);
  if (frame::not_written(out, time == Duration::zero())) return;
  out.add({"brighten time", time, clocks::yours, "one brighten, no copies",
           why_impossible_in_memory(gputime::current_device_facts(), 2 * vector_size(), time)});
  frame::warn_if_wrong(out, picture.output_mismatch());
}

void report_speedups(const frame::Report& report, Section& out) {
  frame::add_ratio(report, out, "kernel speedup", "CPU time", "kernel time");
  frame::add_ratio(report, out, "end-to-end speedup", "CPU time", "end-to-end time");
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add("--size", size_flag,
                      "The size of each vector (default: 64 MiB, or less on a small device)");
  // Up to half of the largest int, so that no sum overflows.
  program.flags().add("--max-value", max_value, 1, std::numeric_limits<int>::max() / 2,
                      "The inputs are random numbers from 0 to this");
  program.section("set_up", "the problem and the CPU's time", report_set_up);
  program.section("kernel_time", "how long the kernel runs", report_kernel_time);
  program.section("typical_time", "how long it usually runs", report_typical_time);
  program.section("end_to_end_time", "from host data to host result", report_end_to_end_time);
  program.section("event_time", "the kernel, by events", report_event_time);
  program.section("bandwidth", "how fast the data moves", report_bandwidth);
  program.section("brighten_time", "on your own", report_brighten_time);
  program.summary("speedups", "the GPU against one CPU core", report_speedups);
  return program.run(argc, argv);
}
