// Lab 05's program: times a small copy after idle gaps, by itself and with measure.cu.
#include <algorithm>
#include <cmath>
#include <frame/platform.hpp>
#include <frame/sampling.hpp>
#include <gputime/device.hpp>
#include <set>

#include "measure.hpp"
#include "survey.hpp"

namespace {

using namespace gputime::literals;
using namespace std::chrono_literals;
using frame::say;
using frame::Section;
using gputime::Duration;
using gputime::Samples;
namespace clocks = frame::clock;

constexpr Duration longest_gap = 100ms;

frame::Program program("Times a small copy to the host after idle gaps.", 50);
gputime::Bytes size = 256_B;
std::set<Duration> gaps_flag;
bool all_gaps = false;
bool in_order = false;
std::string pauses = "both";
Duration drift = 30us;
std::string export_path;
std::string load_path;

std::set<Duration> gaps() {
  if (!all_gaps) return gaps_flag.empty() ? std::set<Duration>{0ms, 1ms, 10ms} : gaps_flag;
  std::set<Duration> all;
  for (auto gap = 0ms; gap <= 14ms; ++gap) all.insert(gap);
  return all;
}

std::vector<Setting> settings() {
  std::vector<Setting> all;
  for (const Duration gap : gaps()) {
    // With no gap there is no pause, of either kind.
    const bool none = gap == Duration::zero();
    if (none || pauses != "busy") all.push_back({Pause::sleep, gap});
    if (!none && pauses != "sleep") all.push_back({Pause::busy, gap});
  }
  return all;
}

/// A stage's function shows no progress, so it gets no more samples than it needs for a median.
int stage_samples() { return std::min(program.samples(), 15); }

std::optional<std::string> too_fast(Duration time) {
  return why_impossible_on_link(gputime::current_device_facts(), size, time);
}

void report_survey(Section& out) {
  const Message message(size, program.seed());
  const Survey survey{
      gputime::current_device_facts().name, frame::platform::backend(), size,
      take_samples(message, settings(), program.samples(), in_order, program.seed())};
  frame::warn_if_wrong(out, message.mismatch());
  describe(survey, out);
  if (in_order)
    out.warnings.emplace_back("the gaps were taken in order, so a drift can pass for an effect");
  if (export_path.empty()) return;
  try {
    save(survey, export_path);
    out.notes.push_back(say("All ", survey.samples.size(), " samples are in the exported file."));
  } catch (const std::runtime_error& error) {
    // The figures may have taken minutes to get, so they are still shown.
    out.failure = error.what();
  }
}

void report_latencies(Section& out) {
  const Message message(size, program.seed());
  const Duration gap = *gaps().rbegin();
  const Samples times = latencies(message, gap, stage_samples());
  if (times.empty()) throw std::runtime_error("you returned no samples");
  out.add({"latency after the gap", times.median(), clocks::host,
           say("the median of ", times.size(), " copies, each after ", gap),
           too_fast(times.median())});
  frame::warn_if_wrong(out, message.mismatch());
}

void add_summary(Section& out, const Samples& times) {
  const Summary summary = summarise(times);
  const auto add = [&](const std::string& name, Duration time) {
    const auto slower =
        std::count_if(times.begin(), times.end(), [&](Duration t) { return t > time; });
    out.add({name, time, clocks::host,
             say(slower, " of ", times.size(), " copies with no pause were slower")});
  };
  add("typical latency", summary.typical);
  if (summary.tail) add("tail latency", *summary.tail);
}

void report_summarise(Section& out) {
  const Message message(size, program.seed());
  Samples times;
  for (const Sample& sample : take_samples(message, {{Pause::sleep, {}}}, 2000, false, 0))
    times.add(sample.latency);
  add_summary(out, times);
  frame::warn_if_wrong(out, message.mismatch());
}

void report_sweep(Section& out) {
  constexpr int count = 200;
  const std::vector<Duration> alike{100us, 101us, 102us};
  const Message message(size, program.seed());
  double taken = 0;
  const std::vector<Samples> times = sweep(alike, count, [&](Duration gap) {
    return take_sample(message, {Pause::busy, gap}, drift * (taken++ / (count * 3))).latency;
  });
  if (times.size() != alike.size() ||
      std::any_of(times.begin(), times.end(), std::mem_fn(&Samples::empty))) {
    throw std::runtime_error("you did not return samples for each gap");
  }
  frame::Table table{"Three gaps that are all but equal",
                     clocks::host,
                     say("one copy, and an added drift that grows to ", drift),
                     {"gap", "samples", "p50"}};
  Samples medians;
  for (std::size_t i = 0; i < alike.size(); ++i) {
    table.rows.push_back({alike[i], times[i].size(), times[i].median()});
    medians.add(times[i].median());
  }
  out.add({"apparent effect", frame::times(medians.max() / medians.min()), clocks::derived,
           "the highest p50 ÷ the lowest"});
  out.tables.push_back(table);
  frame::warn_if_wrong(out, message.mismatch());
}

void report_wake_up_cost(Section& out) {
  const Message message(size, program.seed());
  const Duration gap = *gaps().rbegin();
  const WakeUp cost = wake_up_cost(message, gap, stage_samples());
  const auto add = [&](const char* name, Duration time) {
    out.add({name, time, clocks::host, say("added to a copy by a sleep of ", gap)});
    // Noise can take a difference below zero.
    if (std::isfinite(time.count())) out.figures.back().impossible.reset();
  };
  add("host's wake-up", cost.host);
  add("device's wake-up", cost.device);
  frame::warn_if_wrong(out, message.mismatch());
}

void report_slow_reply_time(Section& out) {
  const Service service(program.seed());
  const Duration time = slow_reply_time(service, 1ms, 100);
  if (frame::not_written(out, time == Duration::zero())) return;
  out.add({"slow reply time", time, clocks::yours, "p90 of 100 round trips, each after 1 ms"});
  frame::warn_if_wrong(out, service.mismatch());
}

void report_missing_export(const frame::Report& report, Section& out) {
  if (export_path.empty() || report.find("copy size") != nullptr) return;
  out.warnings.emplace_back("nothing was exported: the samples come from the part named survey");
}

void check_flags() {
  if (size > 64_MiB) throw frame::UsageError("--size: at most 64MiB");
  if (drift > 1ms) throw frame::UsageError("--drift: at most 1ms");
  if (all_gaps && !gaps_flag.empty())
    throw frame::UsageError("give --gaps or --all-gaps, not both");
  if (settings().size() * program.samples() > most_samples) {
    throw frame::UsageError(say("--samples: at most ", most_samples, " over all the gaps"));
  }
  if (export_path.empty()) return;
  if (!load_path.empty()) throw frame::UsageError("give --export or --load, not both");
  require_new_file(export_path);
}

bool report_saved_samples(frame::Report& report) {
  check_flags();
  if (load_path.empty()) return false;
  const Survey survey = load(load_path);
  report.device = survey.device;
  report.backend = survey.backend;
  Section& out = report.sections.emplace_back(Section{"survey", "saved samples"});
  describe(survey, out);
  out.notes.push_back(
      say("Nothing was measured just now. The file says that these samples are from ",
          survey.device, "."));
  Samples times;
  for (const Sample& sample : survey.samples) {
    if (sample.setting.gap == Duration::zero()) times.add(sample.latency);
  }
  if (!times.empty())
    add_summary(report.sections.emplace_back(
                    Section{"summarise", "the usual and the rare, in the saved samples"}),
                times);
  return true;
}

void add_gap(const std::string& text) {
  const Duration gap = gputime::parse_duration(text);
  if (gap > longest_gap) throw std::invalid_argument(say("a gap is at most ", longest_gap));
  // Whole nanoseconds, so that 1ms and 1000us are one gap.
  gaps_flag.insert(std::chrono::round<std::chrono::nanoseconds>(gap));
  if (gaps_flag.size() > most_gaps)
    throw std::invalid_argument(say("at most ", most_gaps, " gaps"));
}

void add_path_flag(const std::string& name, std::string& path, const std::string& help) {
  program.flags().add_custom(name, "FILE", help, [&path](const std::string& text) {
    if (text.empty()) throw std::invalid_argument("the file's name is empty");
    path = text;
  });
}

}  // namespace

int main(int argc, char** argv) {
  frame::Flags& flags = program.flags();
  flags.add("--size", size, "The size of the copy");
  flags.add_list("--gaps", "TIME", "The gaps before a copy (default: 0,1ms,10ms)", add_gap);
  flags.add("--all-gaps", all_gaps, "Sweep every gap from 0 to 14 ms, in steps of 1 ms");
  flags.add("--pause", pauses, {"sleep", "busy", "both"}, "How the survey's host passes a gap");
  flags.add("--in-order", in_order, "Finish each gap of the survey before the next, unshuffled");
  flags.add("--drift", drift, "The slowdown that the sweep stage's copies are given by their end");
  add_path_flag("--export", export_path, "Write every sample of the survey to a new CSV file");
  add_path_flag("--load", load_path, "Analyse exported samples instead of measuring");
  program.on_saved_data(report_saved_samples);
  program.section("survey", "what this machine does", report_survey);
  program.section("latencies", "a copy after a pause", report_latencies);
  program.section("summarise", "the usual and the rare", report_summarise);
  program.section("sweep", "comparing gaps", report_sweep);
  program.section("wake_up_cost", "who went idle?", report_wake_up_cost);
  program.section("slow_reply_time", "on your own", report_slow_reply_time);
  program.summary("export", "the file of samples", report_missing_export);
  return program.run(argc, argv);
}
