// The stages of lab 11 that time real kernels. No difference of a few percent has to show on the
// card: an order is judged by what ran when, and an interval by planted differences far larger.
#include <algorithm>
#include <cmath>
#include <frame/reading.hpp>
#include <map>

#include "11_is_it_faster/claims.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::KernelRun;
using frame::Miss;
using frame::percent;
using frame::say;
using gputime::Samples;

const char* name_of(Version version) { return version == Version::a ? "A" : "B"; }

/// What a returned time went through. For an average of runs, these are averages too.
struct Origin {
  Duration time;
  double cold;
  double position;  // among all the runs
};

/// Finds `time` among the runs of one version on one input, or between two of them.
std::optional<Origin> origin_of(Duration time, std::vector<Origin> runs) {
  constexpr Duration rounding = 1ns;
  std::sort(runs.begin(), runs.end(), [](auto& x, auto& y) { return x.time < y.time; });
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (abs(time - runs[i].time) <= rounding) return runs[i];
    if (i == 0 || time < runs[i - 1].time || time > runs[i].time) continue;
    const double part = (time - runs[i - 1].time) / (runs[i].time - runs[i - 1].time);
    return Origin{time, std::lerp(runs[i - 1].cold, runs[i].cold, part),
                  std::lerp(runs[i - 1].position, runs[i].position, part)};
  }
  return std::nullopt;
}

/// What the times that were returned for one version went through.
struct Treatment {
  double cold_share = 0;
  std::vector<double> positions;  // sorted

  [[nodiscard]] double share_taken_by(double position) const {
    const auto after = std::upper_bound(positions.begin(), positions.end(), position);
    return static_cast<double>(after - positions.begin()) / static_cast<double>(positions.size());
  }
};

Treatment treatment_of(Version version, const Samples& times, const std::vector<Run>& runs,
                       int count) {
  frame::expect(std::ssize(times) == count, "wrong_count",
                say("there are ", count, " inputs, and you returned ", times.size(), " times for ",
                    name_of(version)));
  std::map<int, std::vector<Origin>> by_input;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].version != version) continue;
    by_input[runs[i].input].push_back(
        {runs[i].time, runs[i].cold ? 1.0 : 0, static_cast<double>(i)});
  }
  Treatment treatment;
  for (int input = 0; input < count; ++input) {
    frame::expect(by_input.contains(input), "input_skipped",
                  say(name_of(version), " never ran on input ", input));
    const std::optional<Origin> origin = origin_of(times[input], by_input[input]);
    if (!origin) {
      frame::fail("samples_mixed_up", say("you listed ", times[input], " for ", name_of(version),
                                          " on input ", input, ", which no such run took"));
    }
    treatment.cold_share += origin->cold / count;
    treatment.positions.push_back(origin->position);
  }
  std::sort(treatment.positions.begin(), treatment.positions.end());
  return treatment;
}

constexpr unsigned label_a = 0;
constexpr unsigned label_b = 1;
constexpr int runs_asked = 24;
constexpr double noise = 0.02;
constexpr double luck = 0.22;  // B's lucky runs are this much shorter, and its unlucky ones longer

/// The faster version runs for `quicker`. All effects are bounded, and symmetric in logarithms.
frame::Plant plant_rivals(Duration quicker, double ratio) {
  constexpr double drift = 0.1;
  const double period = frame::random().between(3.5, 4.5) * runs_asked;
  const Duration a = quicker / std::min(ratio, 1.0);
  return {.kernel =
              [=](unsigned label, unsigned nth) {
                const double wave = 4 * std::abs(nth / period - std::round(nth / period)) - 1;
                const int die = label == label_b ? frame::random().between(1, 8) : 0;
                const double fortune = die == 1 ? -luck : die == 8 ? luck : 0;
                return a * (label == label_b ? ratio : 1) *
                       std::exp(drift * wave + fortune + frame::random().between(-noise, noise));
              },
          .labels = 2,
          .launches = 4096,
          .count_together = true};
}

/// Whether nearly all of a version's last runs came in one block. The chance that a shuffle puts 20
/// of 24 in a row is below 10⁻⁷. Neither a block of warm-ups nor a batch for each sample counts.
std::optional<Miss> one_after_the_other(const Journal& journal, unsigned label) {
  const int total = static_cast<int>(journal.kernel_times(label).size());
  int seen = 0;
  int streak = 0;
  for (const KernelRun& run : journal.kernels) {
    streak = run.label == label ? streak + 1 : 0;
    seen += run.label == label ? 1 : 0;
    const int among_last = std::min(streak, seen - (total - runs_asked));
    if (among_last >= runs_asked - 4 && 4 * streak >= total) {
      return Miss{"drift_taken_for_effect",
                  say("the card's speed drifted, and ", label == label_a ? "A" : "B", " ran ",
                      streak, " times or more in a row")};
    }
  }
  return std::nullopt;
}

/// What no noise explains.
std::optional<Miss> find_omission(const Journal& journal, const Signal& signal) {
  if (journal.kernels.empty()) {
    return journal.calls.empty() ? Miss{"not_written", "the function does nothing yet"}
                                 : Miss{"work_skipped", "neither kernel ran"};
  }
  const std::size_t a = journal.kernel_times(label_a).size();
  const std::size_t b = journal.kernel_times(label_b).size();
  if (std::min(a, b) < runs_asked) {
    return Miss{"wrong_count",
                say(runs_asked, " runs of each were asked for; A had ", a, " and B had ", b)};
  }
  if (const frame::Duty data = frame::right_result(signal.mismatch()); !data.done) {
    return Miss{data.cause, data.evidence};
  }
  if (!journal.has(Call::Kind::read_clock) && !journal.has(Call::Kind::elapsed_time)) {
    return Miss{"not_measured", "your function read no clock and no event"};
  }
  if (auto miss = one_after_the_other(journal, label_a)) return miss;
  return one_after_the_other(journal, label_b);
}

/// The ratios that a sound method can arrive at: the planted one, and those of the runs as they
/// really went, each with or without what a timer adds to both versions.
Range true_ratios(const Journal& journal, double planted, Duration overhead) {
  const Samples a = journal.kernel_times(label_a);
  const Samples b = journal.kernel_times(label_b);
  Range range{planted, planted};
  for (const Pair usual : {Pair{a.median(), planted * a.median()}, Pair{a.median(), b.median()},
                           Pair{a.mean(), b.mean()}}) {
    for (const double ratio : {usual.b / usual.a, (usual.b + overhead) / (usual.a + overhead)}) {
      range = {std::min(range.low, ratio), std::max(range.high, ratio)};
    }
  }
  return range;
}

/// How much longer than usual the device once stood idle between two runs. A stall of the host, or
/// another process's turn on the card, shows here if it got into a reading.
Duration longest_stall(const Journal& journal) {
  Samples gaps;
  for (std::size_t i = 1; i < journal.kernels.size(); ++i) {
    gaps.add(journal.kernels[i].on_device.start - journal.kernels[i - 1].on_device.end);
  }
  return gaps.max() - gaps.median();
}

std::optional<Miss> judge_interval(const frame::Trial& trial, const Journal& journal,
                                   Range reported, double planted, Duration quicker) {
  // In logarithms. A 95% interval may miss the truth, but not by this much on top of its own reach.
  constexpr double slack = 0.04;
  // Over three times the width of a t interval. Order statistics at 99% exceed it in under 1% of
  // trials, and it takes three such trials to fail. The range of the single pairs is about 0.5.
  constexpr double widest = 0.36;
  constexpr Duration launch_allowance = 40us;
  const std::string evidence = say("you reported a ratio from ", to_string(reported),
                                   "; the check planted ", frame::times(planted));
  const double width = log_width(reported);
  if (std::isinf(reported.high)) return Miss{"interval_too_wide", evidence};

  const Samples a = journal.kernel_times(label_a);
  const Samples b = journal.kernel_times(label_b);
  const Range truth =
      true_ratios(journal, planted, launch_allowance + std::min(2 * trial.steady_delay, quicker));
  const double off = std::max(std::log(truth.low / reported.high),
                              std::log(std::max(reported.low, 0.0) / truth.high));
  // A tenth of what the least noise allows. Nothing but a made-up interval is narrower.
  const double narrowest = 0.3 * noise / std::sqrt(static_cast<double>(a.size() + b.size()));
  if (off <= slack && width <= widest && width >= narrowest) {
    frame::note_pass(evidence);
    return std::nullopt;
  }

  const double middle = (reported.low + reported.high) / 2;
  const auto near = [&](double ratio) { return std::abs(middle / ratio - 1) < 2 * slack; };
  const bool waited = journal.has(Call::Kind::elapsed_time) || journal.has(Call::Kind::query) ||
                      journal.all(Call::Kind::wait).size() >= runs_asked;
  if (!waited && !journal.has(Call::Kind::copy)) {
    return Miss{"clock_stopped_early", evidence + ". You did not wait for each run"};
  }
  const char* cause = "wrong_ratio";
  if (width > widest) {
    cause = "interval_too_wide";
  } else if (off <= slack) {
    cause = "interval_too_narrow";
  } else if (near(b.min() / a.min())) {
    cause = "best_of_n";
  } else if (std::abs(middle * planted - 1) < 5 * slack) {
    cause = "ratio_inverted";
  }
  // One stall can spoil a mean, and be over before the check times a kernel of its own.
  const bool stalled = longest_stall(journal) > quicker;
  return Miss{cause, evidence, stalled ? Duration::zero() : quicker / 2};
}

}  // namespace

INVARIANT(time_both, "neither going first nor a drift falls mainly on one version") {
  // With so many inputs, tossing a coin for each breaks the first bound with a chance of 10⁻⁸
  // (Hoeffding), and shuffling all the runs breaks the second with one of 10⁻⁸ (Smirnov).
  const int count = frame::random().between(240, 260);
  constexpr double most_cold_imbalance = 0.4;
  constexpr double most_head_start = 0.3;
  const Conditions conditions{.usual = frame::random().between<Duration>(20us, 30us),
                              .cold = frame::random().between(0.3, 0.5),
                              .drift = frame::random().between(0.2, 0.3),
                              .drift_runs = 2 * static_cast<std::size_t>(count),
                              .noise_a = noise,
                              .noise_b = noise};
  std::vector<Run> runs;
  Contest contest(conditions, frame::random()(), [&](const Run& run) {
    constexpr std::size_t most_runs = 100'000;
    if (runs.size() == most_runs)
      frame::fail("timed_out", say("you made over ", most_runs, " runs"));
    runs.push_back(run);
  });
  const Timings timings = time_both(contest, count);
  frame::expect(!runs.empty(), "work_skipped", "neither version ran");
  const Treatment a = treatment_of(Version::a, timings.a, runs, count);
  const Treatment b = treatment_of(Version::b, timings.b, runs, count);

  const std::string outcome = say("the versions are equal, and in your timings B takes ",
                                  frame::times(timings.b.mean() / timings.a.mean()), " as long");
  double head_start = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto position = static_cast<double>(i);
    head_start =
        std::max(head_start, std::abs(a.share_taken_by(position) - b.share_taken_by(position)));
  }
  frame::expect(head_start < most_head_start, "drift_taken_for_effect",
                say(outcome, ". The card's speed drifted, and at one point one version was ",
                    percent(head_start), " of the inputs ahead of the other"));
  const std::string evidence =
      say(outcome, ". The first run after a load is slower, and gave ", percent(a.cold_share),
          " of A's times and ", percent(b.cold_share), " of B's");
  frame::expect(std::abs(a.cold_share - b.cold_share) < most_cold_imbalance,
                "order_taken_for_effect", evidence);
  frame::note_pass(evidence);
}

INVARIANT(compare_scalings, "a gain, a loss and a tie are each reported as what they are") {
  constexpr double margin = 0.1;
  const int shift = frame::random().between(0, 2);
  frame::hold_trials([&](const frame::Trial& trial) -> std::optional<Miss> {
    const Signal signal(frame::random().between<std::size_t>(1000, 2000), frame::random()());
    const Duration quicker = trial.draw(100us, 400us);
    const double ratio = std::pow(frame::random().between(1.5, 1.8), (trial.round + shift) % 3 - 1);
    Finding finding;
    const Journal journal = frame::watch(plant_rivals(quicker, ratio), [&] {
      finding = compare_scalings(signal, runs_asked, margin);
    });
    if (auto miss = find_omission(journal, signal)) return miss;
    if (auto miss = malformed(finding.ratio)) return miss;
    if (auto miss = judge_interval(trial, journal, finding.ratio, ratio, quicker)) return miss;
    return unfounded(finding.verdict, finding.ratio, margin);
  });
}
