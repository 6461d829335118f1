// Lab 08's program: times a vector add that fits in the L2 cache, with the functions in measure.cu.
#include <frame/sampling.hpp>
#include <gputime/device.hpp>

#include "measure.hpp"
#include "survey.hpp"

namespace {

using frame::say;
using frame::Section;
using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;
namespace clocks = frame::clock;

frame::Program program("Times a vector add with its data in the L2 cache, and in memory.", 3);
std::optional<Bytes> footprint_flag;

const gputime::DeviceFacts& device() {
  static const gputime::DeviceFacts facts = gputime::current_device_facts();
  if (facts.l2_cache == Bytes() || facts.peak_memory_bandwidth == Rate()) {
    throw frame::CannotRun(facts.name + " doesn't give its L2 size or its memory's clock");
  }
  return facts;
}

Bytes footprint() {
  // As large as stays in a real cache, so that the add is long beside its launch.
  const Bytes size = footprint_flag.value_or(device().l2_cache * 12 / 25);
  // Below this, filling the cache takes thousands of sets.
  const Bytes least = device().l2_cache / 256;
  const Bytes most = device().memory / 8;
  if (size < least || size > most) {
    throw frame::UsageError(say("--footprint: on this device, from ", least, " to ", most));
  }
  return size;
}

MemoryAttributes memory_attributes() {
  MemoryAttributes memory{};
  const int number = device().number;
  GPUTIME_CHECK(
      cudaDeviceGetAttribute(&memory.clock_kilohertz, cudaDevAttrMemoryClockRate, number));
  GPUTIME_CHECK(cudaDeviceGetAttribute(&memory.bus_bits, cudaDevAttrGlobalMemoryBusWidth, number));
  return memory;
}

std::string share_of_peak(Rate rate) {
  return say(frame::percent(rate / device().peak_memory_bandwidth), " of the peak");
}

/// Why cold data can't have moved at `rate`.
std::optional<std::string> too_fast(Rate rate) {
  if (rate <= device().peak_memory_bandwidth) return std::nullopt;
  return say("cold data comes from memory, which peaks at ", device().peak_memory_bandwidth);
}

void warn_if_never_hot(Section& out) {
  if (footprint() <= device().l2_cache) return;
  out.warnings.emplace_back("the footprint is larger than the L2, so nothing stays hot");
}

void report_set_up(Section& out) {
  const MemoryAttributes memory = memory_attributes();
  out.add({"footprint", Vectors(footprint(), program.seed()).footprint(), clocks::set,
           "two vectors of ints and their sum"});
  out.add({"L2 size", device().l2_cache, "attribute", "the last cache before the memory"});
  out.add({"memory clock", {memory.clock_kilohertz / 1e3, "MHz"}, "attribute", "at its fastest"});
  out.add({"bus width", memory.bus_bits, "attribute", "the bits in one transfer"});
}

void report_memory_peak(Section& out) {
  const Bytes large = 4 * device().l2_cache;
  const Rate reached = repeated_rate(large, program.samples());
  gputime::DeviceFacts claimed = device();
  claimed.peak_memory_bandwidth = memory_peak(memory_attributes());
  out.add({"memory peak", claimed.peak_memory_bandwidth, clocks::derived,
           "the memory's clock and bus width"});
  if (why_impossible_in_memory(claimed, large, large / reached)) {
    out.figures.back().impossible = "the large add is faster, and most of it can't be in the cache";
  }
  out.add({"large add", reached, clocks::events, say(large, ", four times the L2")});
}

void report_cold_rate(Section& out, const std::string& name, Rate (*measure)(const Vectors&)) {
  const Vectors v(footprint(), program.seed());
  frame::warn_if_wrong(out, v.sum_mismatch());
  const Duration time =
      frame::median_of(program.samples(), [&] { return v.footprint() / measure(v); });
  const Rate rate = v.footprint() / time;
  out.add({name, rate, clocks::events, say("cold data; ", share_of_peak(rate), ", in ", time),
           too_fast(rate)});
}

void report_cliff(Section& out) {
  const Bytes cache = device().l2_cache;
  const Bytes found = cliff([](Bytes size) { return repeated_rate(size, program.samples()); },
                            device().peak_memory_bandwidth, cache);
  const double share = static_cast<double>(found.count()) / static_cast<double>(cache.count());
  out.add({"cliff", found, clocks::derived,
           found == Bytes() ? "no footprint beats the peak"
                            : say("the largest footprint that beats the peak; ",
                                  frame::percent(share), " of the L2")});
}

void report_hot_and_cold(Section& out) {
  const Vectors v(footprint(), program.seed());
  frame::warn_if_wrong(out, v.sum_mismatch());
  const auto median = [&](Duration HotAndCold::*which) {
    return frame::median_of(program.samples(), [&] { return hot_and_cold(v).*which; });
  };
  const auto describe = [&](Duration time) {
    return say("one add; ", v.footprint() / time, ", ", share_of_peak(v.footprint() / time));
  };
  const Duration hot = median(&HotAndCold::hot);
  const Duration cold = median(&HotAndCold::cold);
  out.add({"hot time", hot, clocks::events, describe(hot),
           why_impossible_in_memory(device(), v.footprint(), hot)});
  out.add({"cold time", cold, clocks::events, describe(cold), too_fast(v.footprint() / cold)});
  warn_if_never_hot(out);
}

void report_frame_time(Section& out) {
  const Camera camera(footprint(), program.seed());
  const Frame first = camera.new_frame();
  frame::warn_if_wrong(out, camera.motion_mismatch(first));
  const Duration time = frame::median_of(program.samples(), [&] { return frame_time(camera); });
  if (frame::not_written(out, time == Duration::zero())) return;
  out.add({"frame time", time, clocks::yours,
           say("a cold frame of ", first.footprint(), ", and a hot background"),
           too_fast(first.footprint() / time)});
  warn_if_never_hot(out);
}

}  // namespace

int main(int argc, char** argv) {
  program.flags().add("--footprint", footprint_flag,
                      "The bytes that one kernel reads and writes (default: 48% of the L2 cache)");
  program.section("set_up", "the problem and the device", report_set_up);
  program.section("memory_peak", "the most that the memory can move", report_memory_peak);
  program.section("memory_rate", "an add from memory",
                  [](Section& out) { report_cold_rate(out, "memory rate", memory_rate); });
  program.section("cliff", "where the cache stops helping", report_cliff);
  program.section("batch_rate", "cold adds, back to back",
                  [](Section& out) { report_cold_rate(out, "batch rate", batch_rate); });
  program.section("hot_and_cold", "both figures, apart", report_hot_and_cold);
  program.section("frame_time", "on your own", report_frame_time);
  program.section("survey", "the program's own sweep",
                  [](Section& out) { survey_footprints(device(), program.samples(), out); });
  return program.run(argc, argv);
}
