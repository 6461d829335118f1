// Lab 06's program: times OpenCL transfers and a kernel, by the host's clock and by events.
#include <frame/cl_platform.hpp>
#include <frame/sampling.hpp>
#include <gputime/host_timer.hpp>
#include <set>

#include "measure.hpp"
#include "pairs.hpp"

namespace {

using namespace gputime::literals;
using frame::say;
using frame::Section;
using frame::opencl::context;
using frame::opencl::device;
using gputime::Bytes;
using gputime::Duration;
namespace clocks = frame::clock;

constexpr int most_transfers = 1024;
constexpr Bytes largest_size = 1_GiB;

frame::Program program("Times OpenCL transfers and a kernel, by the host's clock and events.", 3);
std::set<Bytes> sizes;
int transfers = 16;

void add_size(const std::string& text) {
  const Bytes size = gputime::parse_bytes(text);
  if (size.count() % sizeof(cl_uint) != 0 || size > largest_size) {
    throw std::invalid_argument(say("'", text, "' is not a multiple of 4 B up to ", largest_size));
  }
  sizes.insert(size);
}

std::set<Bytes> all_sizes() { return sizes.empty() ? std::set{1_KiB, 16_MiB} : sizes; }

/// The size that the stages use: the largest.
Bytes stage_size() {
  const Bytes size = *all_sizes().rbegin();
  // The table of pairs has two blocks of each kind, which may all be in the device's memory.
  const Bytes fits = std::min(device().largest_buffer, device().memory / 8);
  if (size > fits) throw frame::UsageError(say("--sizes: this device has room for ", fits));
  return size;
}

Numbers make_numbers() {
  return {context(), device().device, stage_size().count() / sizeof(cl_uint), program.seed()};
}

/// What the student's function returned, and how long that same call took by the host's clock.
struct Call {
  Duration reported;
  Duration on_host;
};

Call middle_call(const Numbers& n, const std::function<Duration()>& function) {
  std::vector<Call> calls;
  for (int i = 0; i <= program.samples(); ++i) {
    const gputime::HostTimer timer;
    const Duration reported = function();
    GPUTIME_CL_CHECK(n.queue().finish());
    // Call 0 is the warm-up.
    if (i > 0) calls.push_back({reported, timer.elapsed()});
    frame::progress(i, program.samples());
  }
  std::sort(calls.begin(), calls.end(), [](Call a, Call b) { return a.on_host < b.on_host; });
  return calls[calls.size() / 2];
}

/// `moved` is the bytes that crossed between host and device in the reported time.
std::optional<std::string> why_impossible(Call call, Bytes moved) {
  if (call.reported > 1.05 * call.on_host) return "it is longer than the whole call";
  if (call.reported > Duration::zero() && moved / call.reported > fastest_link) {
    return say("no GPU's link is faster than ", fastest_link);
  }
  return std::nullopt;
}

void add_times(Section& out, const std::string& name, Call call, const std::string& includes,
               Bytes moved = {}) {
  out.add({name + " time", call.reported, clocks::events, includes, why_impossible(call, moved)});
  out.add({name + " call", call.on_host, clocks::host, "all of that same call"});
}

void report_devices(Section& out) {
  frame::Table table{.title = "Devices",
                     .clock = clocks::set,
                     .includes = "what each device says of itself",
                     .columns = {"flags", "platform", "device", "kind", "memory", "timer step"}};
  std::vector<int> seen_on_platform;
  for (const auto& each : gputime::opencl::devices_on(gputime::opencl::all_devices(), "")) {
    seen_on_platform.push_back(each.platform_number);
    const auto number =
        std::count(seen_on_platform.begin(), seen_on_platform.end(), each.platform_number) - 1;
    table.rows.push_back({say("--platform ", each.platform_number, " --device ", number),
                          each.platform, each.name, each.is_gpu ? "GPU" : "not a GPU",
                          say(each.memory, each.shares_memory ? ", the host's" : ""),
                          each.timer_step});
  }
  out.tables.push_back(table);
}

void report_all_pairs(Section& out) {
  stage_size();
  for (const Bytes size : all_sizes()) {
    report_pairs(out, size, transfers, program.samples(), program.seed());
  }
  out.notes.emplace_back("none: a copy within the host is no OpenCL command, so it has no event.");
}

void report_timestamps(Section& out) {
  constexpr std::size_t writes = 4;
  const Numbers n = make_numbers();
  const gputime::opencl::Timing run = middle_run(n.queue(), program.samples(), [&] {
    std::vector<cl::Event> events(writes + 1);
    for (std::size_t i = 0; i < writes; ++i) {
      GPUTIME_CL_CHECK(n.queue().enqueueWriteBuffer(n.buffer(), CL_FALSE, 0, n.bytes(), n.host(),
                                                    nullptr, &events[i]));
    }
    GPUTIME_CL_CHECK(n.queue().enqueueNDRangeKernel(n.scramble(), cl::NullRange, n.size(),
                                                    cl::NullRange, nullptr, &events.back()));
    return events;
  });
  frame::Table table{.title = say(writes, " writes of ", stage_size(), " and a kernel"),
                     .clock = clocks::events,
                     .includes = "each timestamp counts from the first QUEUED",
                     .columns = {"command", "QUEUED", "SUBMIT", "START", "END", "ran"}};
  frame::Plot plot{.title = "Waiting and running",
                   .x_label = "command",
                   .y_label = "time by events",
                   .kind = frame::Plot::Kind::stacked_bars,
                   .series = {{"QUEUED to START"}, {"START to END"}},
                   .limits = {{"all five, by the host's clock", run.on_host}}};
  const auto zero = run.commands.front().queued;
  for (std::size_t i = 0; i < run.commands.size(); ++i) {
    const gputime::opencl::Profile& p = run.commands[i];
    const std::string name = i < writes ? say("write ", i + 1) : "kernel";
    table.rows.push_back(
        {name, p.queued - zero, p.submit - zero, p.start - zero, p.end - zero, p.ran()});
    plot.series[0].points.push_back({name, p.waited()});
    plot.series[1].points.push_back({name, p.ran()});
  }
  out.add({"five commands", run.on_host, clocks::host, "the run in the table, and its wait"});
  out.tables.push_back(table);
  out.plots.push_back(plot);
  warn_if_wrong(out, n.scramble_mismatch());
}

void report_write_time(Section& out) {
  const Numbers n = make_numbers();
  add_times(out, "write", middle_call(n, [&] { return write_time(n); }),
            say("one write of ", stage_size(), ", pinned"), stage_size());
  warn_if_wrong(out, n.write_mismatch());
}

void report_kernel_time(Section& out) {
  const Numbers n = make_numbers();
  add_times(out, "kernel", middle_call(n, [&] { return kernel_time(n); }), "one kernel, no copies");
  warn_if_wrong(out, n.scramble_mismatch());
}

void report_write_rate(Section& out) {
  for (const Bytes size : all_sizes()) {
    const bool largest = size == stage_size();
    const std::string name = largest ? "write rate" : say("write rate at ", size.count(), " bytes");
    const Numbers n(context(), device().device, size.count() / sizeof(cl_uint), program.seed());
    const Call call = middle_call(n, [&] { return size / write_rate(n); });
    out.add({name, size / call.reported, clocks::events, say("one write of ", size, ", pinned"),
             why_impossible(call, size)});
    out.add({name + ", whole call", size / call.on_host, clocks::host, "all of that same call"});
    warn_if_wrong(out, n.write_mismatch());
  }
}

void report_batch_time(Section& out) {
  const Numbers n = make_numbers();
  add_times(out, "batch", middle_call(n, [&] { return batch_time(n, transfers); }),
            say(transfers, " writes of ", stage_size(), ", pinned"), stage_size() * transfers);
  warn_if_wrong(out, n.write_mismatch());
}

void report_map_time(Section& out) {
  const Numbers n = make_numbers();
  std::vector<cl_uint> result(n.size());
  // Later calls would find the output of the earlier ones, so only the first can show stale data.
  // It finds the queue busy, as it might in a real program.
  for (int i = 0; i < 4; ++i) {
    GPUTIME_CL_CHECK(n.queue().enqueueWriteBuffer(n.buffer(), CL_FALSE, 0, n.bytes(), n.host()));
  }
  map_time(n, result);
  warn_if_wrong(out, n.scramble_mismatch(result));
  add_times(out, "map", middle_call(n, [&] { return map_time(n, result); }),
            say("one map of ", stage_size(), " for reading"));
  if (device().shares_memory) {
    out.notes.emplace_back(
        "This device uses the host's memory, so a map may copy nothing: it has no bandwidth.");
  }
}

void report_negative_times(Section& out) {
  const Picture picture(context(), device().device, stage_size().count(), program.seed());
  const gputime::HostTimer timer;
  const StepTimes times = negative_times(picture);
  const Duration on_host = timer.elapsed();
  const bool no_times = times.write + times.kernel + times.read == Duration::zero();
  if (frame::not_written(out, no_times && picture.negative_mismatch())) return;
  const auto add = [&](const std::string& step, Duration time, Bytes moved) {
    out.add({"picture " + step, time, clocks::events, say("a picture of ", stage_size()),
             why_impossible({time, on_host}, moved)});
  };
  add("write", times.write, stage_size());
  add("kernel", times.kernel, {});
  add("read", times.read, stage_size());
  out.add({"picture call", on_host, clocks::host, "all of that same call"});
  warn_if_wrong(out, picture.negative_mismatch());
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add_list("--sizes", "SIZE",
                           "Sizes of a transfer; the stages use the largest (default: 1KiB,16MiB)",
                           add_size);
  program.flags().add("--transfers", transfers, 1, most_transfers, "Transfers in a batch");
  program.section("devices", "what --platform and --device can choose", report_devices);
  program.section("pairs", "every pair of memories, by both clocks", report_all_pairs);
  program.section("timestamps", "the four timestamps of a command", report_timestamps);
  program.section("write_time", "how long a write runs", report_write_time);
  program.section("kernel_time", "how long a kernel runs", report_kernel_time);
  program.section("write_rate", "how fast a write moves data", report_write_rate);
  program.section("batch_time", "how long a batch of writes runs", report_batch_time);
  program.section("map_time", "reading through a map", report_map_time);
  program.section("negative_times", "on your own", report_negative_times);

  bool unused = false;
  program.flags().add("--list-devices", unused, "Only list the devices, as --stage devices does");
  std::string only_devices = "--stage=devices";
  std::replace_if(
      argv + 1, argv + argc, [](std::string_view flag) { return flag == "--list-devices"; },
      only_devices.data());
  return program.run(argc, argv);
}
