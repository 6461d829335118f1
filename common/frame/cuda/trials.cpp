#include <algorithm>
#include <cmath>
#include <frame/check.hpp>
#include <frame/trials.hpp>
#include <gputime/spin.hpp>
#include <gputime/timers.hpp>

namespace frame {
namespace {

using namespace std::chrono_literals;

// A timer's window encloses the work, so it reads long by a launch and a wait (about 10 µs) and
// should hardly read short at all. Both shares stay under the 7% between GB and GiB.
constexpr Duration launch_allowance = 40us;
constexpr double longer_share = 0.04;
constexpr Duration stamp_allowance = 10us;
constexpr double shorter_share = 0.02;
// A steady delay is forgiven only while it is small beside the work: planted mistakes are larger.
constexpr double steady_delay_share = 0.2;

constexpr int most_trials_a_round = 10;
constexpr int misses_to_fail = 3;
constexpr double stretch_step = 4;
constexpr double most_stretch = 16;
// A student's window can hold several launches and waits, and noise can strike each.
constexpr double waits_in_a_window = 4;

/// By how much the check's own timing of a known kernel reads long, just now.
gputime::Samples reference_errors() {
  constexpr int samples = 7;
  constexpr Duration runs_for = 1ms;
  const auto spin = [&] { gputime::launch_spin(nullptr, runs_for); };
  spin();
  gputime::Samples errors;
  for (int i = 0; i < samples; ++i) errors.add(gputime::time_on_host(spin) - runs_for);
  return errors;
}

void stretch_further(Trial& trial) {
  trial.stretch = std::min(trial.stretch * stretch_step, most_stretch);
}

void hold_round(const std::function<std::optional<Miss>(const Trial&)>& run, Trial& trial) {
  int misses = 0;
  Duration noise{};
  for (int i = 0; i < most_trials_a_round; ++i) {
    const std::optional<Miss> miss = run(trial);
    if (!miss) return;
    if (miss->delay_needed == Duration::max()) fail(miss->cause, miss->evidence);

    const gputime::Samples errors = reference_errors();
    noise = errors.max();
    trial.steady_delay = errors.median() > launch_allowance ? errors.median() : Duration::zero();
    const bool noise_explains_it = miss->delay_needed < waits_in_a_window * noise;
    if (!noise_explains_it && ++misses == misses_to_fail) fail(miss->cause, miss->evidence);
    // The last chance is a longer one: a mistake grows with the plant, and an overhead does not.
    if (noise_explains_it || misses == misses_to_fail - 1) stretch_further(trial);
  }
  inconclusive(
      say("the machine is too busy to judge by: the check's own timing of a known kernel "
          "was off by ",
          noise));
}

}  // namespace

Duration Trial::draw(Duration least, Duration most) const {
  // The range is cut into equal ratios, and the rounds take every other piece.
  const double position = (2 * round + random().between(0.0, 1.0)) / (2 * rounds - 1);
  return stretch * least * std::pow(most / least, position);
}

bool Trial::agrees(Duration measured, Duration truth) const {
  const Duration forgiven = std::min(2 * steady_delay, steady_delay_share * truth);
  return measured >= truth * (1 - shorter_share) - stamp_allowance &&
         measured <= truth * (1 + longer_share) + launch_allowance + forgiven;
}

void hold_trials(const std::function<std::optional<Miss>(const Trial&)>& run) {
  for (Trial trial; trial.round < Trial::rounds; ++trial.round) hold_round(run, trial);
}

}  // namespace frame
