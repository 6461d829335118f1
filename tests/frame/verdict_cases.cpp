// Made-up stages. CMakeLists.txt holds the verdict that each must get.
#include <frame/check.hpp>
#include <frame/platform.hpp>
#include <frame/trials.hpp>
#include <stdexcept>

const char* const frame::lab_name = "verdict_cases";

using namespace std::chrono_literals;
using frame::Miss;
using frame::Trial;

INVARIANT(one_bad_trial_a_round, "a stray miss is tried again") {
  int trials = 0;
  frame::hold_trials([&](const Trial&) -> std::optional<Miss> {
    if (++trials % 2 == 0) return std::nullopt;
    return Miss{"planted", "", 10s};
  });
  frame::note_pass(frame::say(trials, " trials"));
}

INVARIANT(misses_that_noise_explains, "a miss smaller than the noise is no failure") {
  frame::hold_trials([](const Trial&) { return Miss{"planted", "", 1ns}; });
}

INVARIANT(misses_that_noise_does_not, "three misses far above the noise are a failure") {
  int trials = 0;
  frame::hold_trials([&](const Trial&) {
    return Miss{"planted", frame::say("trial ", ++trials), 10s};
  });
}

INVARIANT(wrong_in_the_last_round, "every round counts") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    if (trial.round + 1 < Trial::rounds) return std::nullopt;
    return Miss{"planted", frame::say("round ", trial.round)};
  });
}

INVARIANT(throws, "an exception is a failure") { throw std::runtime_error("on purpose"); }

INVARIANT(plain_assertion, "one is two") { CHECK(frame::random().between(1, 1) == 2); }

INVARIANT(skips, "a skip is no pass") { frame::skip("no such engine"); }
