// Lab 03's program: times copies between the host and the device with the functions in measure.cu.
#include <algorithm>
#include <frame/device_sampling.hpp>
#include <gputime/device.hpp>

#include "measure.hpp"
#include "survey.hpp"

namespace {

using namespace gputime::literals;
using frame::say;
using frame::Section;
using gputime::Bytes;
using gputime::Duration;
using gputime::Memory;
namespace clocks = frame::clock;

frame::Program program("Times copies of pinned and of pageable memory, to the GPU and back.", 5);
std::optional<Bytes> size_flag;
std::optional<Bytes> max_size_flag;

struct Way {
  const char* name;
  cudaMemcpyKind direction;
};
constexpr Way upload{"upload", cudaMemcpyHostToDevice};
constexpr Way download{"download", cudaMemcpyDeviceToHost};

Bytes checked_size(const char* flag, std::optional<Bytes> given, Bytes least, Bytes usual) {
  const Bytes memory = gputime::current_device_facts().memory;
  const Bytes size = given.value_or(frame::size_for_device(usual, 64));
  if (size < least) throw frame::UsageError(say(flag, ": at least ", least));
  if (size > memory) {
    throw frame::UsageError(say(flag, ": ", size, " is more than the device's ", memory));
  }
  return size;
}

Bytes sweep_size() { return checked_size("--max-size", max_size_flag, 256_B, 256_MiB); }

Bytes copy_size() {
  sweep_size();  // A bad --max-size is refused now, and not after all the other parts.
  return checked_size("--size", size_flag, 64_KiB, 16_MiB);
}

void report_copy(Section& out, const std::string& kind, Way way, Memory memory,
                 Duration (*stage)(const Transfer&)) {
  const Transfer t(copy_size(), way.direction, memory, program.seed());
  const Duration time = frame::median_from_idle(program.samples(), [&] { return stage(t); });
  add_rate(out, say(kind, " ", way.name, " rate"), copy_size(), time,
           say(copy_size(), " in ", time));
  frame::warn_if_wrong(out, t.mismatch());
}

void report_upload_time(Section& out) {
  report_copy(out, "pinned", upload, Memory::pageable, upload_time);
}

void report_download_time(Section& out) {
  report_copy(out, "pinned", download, Memory::pageable, download_time);
}

void report_async_time(Section& out) {
  for (const Way way : {upload, download})
    report_copy(out, "async", way, Memory::pinned, async_time);
}

void report_link(Section& out) {
  for (const Way way : {upload, download}) {
    const Transfer t(copy_size(), way.direction, Memory::pinned, program.seed());
    // A warm-up, and a test of the link that doesn't depend on which sizes the student copies.
    GPUTIME_CHECK(cudaMemcpy(t.to(), t.from(), t.size(), t.direction()));
    frame::warn_if_wrong(out, t.mismatch());
    const Link link = measure_link(t);
    out.add({say(way.name, " latency"), link.latency, clocks::host, "what every copy costs"});
    add_rate(out, say(way.name, " bandwidth"), copy_size(), copy_size() / link.bandwidth,
             "what each further byte costs");
  }
}

void report_saving_costs(Section& out) {
  const Snapshot snapshot(copy_size().count() / sizeof(float), program.seed());
  const SavingCosts costs = saving_costs(snapshot);
  if (frame::not_written(out, costs.pinning + costs.pageable + costs.pinned == Duration::zero()))
    return;
  const auto add_copy = [&](const char* name, Duration time) {
    out.add({name, time, clocks::yours, "one usual copy to the host",
             why_impossible_on_link(gputime::current_device_facts(), copy_size(), time)});
  };
  out.add({"pinning time", costs.pinning, clocks::yours, "pinning one snapshot's memory, once"});
  add_copy("pageable save", costs.pageable);
  add_copy("pinned save", costs.pinned);
  frame::warn_if_wrong(out, snapshot.mismatch());
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add(
      "--size", size_flag,
      "The size of your copies, from 64 KiB (default: 16 MiB, or less on a small device)");
  program.flags().add(
      "--max-size", max_size_flag,
      "The end of the sweep, from 256 B (default: 256 MiB, or less on a small device)");
  program.section("upload_time", "from pinned memory", report_upload_time);
  program.section("download_time", "to pinned memory", report_download_time);
  program.section("async_time", "an asynchronous copy", report_async_time);
  program.section("measure_link", "the link's latency and bandwidth", report_link);
  program.section("saving_costs", "on your own", report_saving_costs);
  program.section("sweep", "first touch and every size, timed by the program", [](Section& out) {
    report_first_touch(out, copy_size(), program.seed());
    report_sweep(out, sweep_size(), program.samples(), program.seed());
  });
  return program.run(argc, argv);
}
