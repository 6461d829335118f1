#include <frame/reading.hpp>

namespace {

using namespace std::chrono_literals;
using namespace gputime::literals;
using frame::Call;
using frame::Duration;
using frame::Trial;

constexpr Duration kernel = 4ms;

/// A kernel from 1 s on, with the clock read at its start and `window` later.
frame::Reading reading(const frame::Value& reported, Duration window = kernel) {
  frame::Journal journal;
  journal.kernels.push_back({.on_device = {1s, 1s + kernel}});
  journal.calls.push_back({.kind = Call::Kind::read_clock, .on_host = {1s, 1s + window}});
  return {.journal = journal,
          .reported = reported,
          .what = "it ran for",
          .truth = kernel,
          .bytes = 4_MiB,
          .mistakes = {{"doubled", 2 * kernel}}};
}

std::string cause(const frame::Reading& reading, const Trial& trial = {}) {
  const auto miss = frame::judge(trial, reading);
  return miss ? miss->cause : "passed";
}

}  // namespace

TEST_CASE("a reading may be a little long, and hardly short") {
  CHECK(cause(reading(kernel + 100us)) == "passed");
  CHECK(cause(reading(kernel * 1.07)) == "timed_too_much");
  CHECK(cause(reading(kernel * 0.95)) == "clock_stopped_early");
  CHECK(cause(reading(kernel * 2.05)) == "doubled");
}

TEST_CASE("a thousandth of the truth is a slip of units only if the window held the work") {
  CHECK(cause(reading(kernel / 1000)) == "wrong_unit");
  CHECK(cause(reading(kernel / 1000, 4us)) == "clock_stopped_early");
}

TEST_CASE("GiB/s under the name of GB/s is told from the truth") {
  const gputime::Rate truth = 4_MiB / kernel;
  CHECK(cause(reading(truth)) == "passed");
  CHECK(cause(reading(truth * (1e9 / 0x1p30))) == "wrong_unit");
  CHECK(cause(reading(gputime::Rate())) != "passed");
}

TEST_CASE("a steady delay is forgiven only while it is small beside the work") {
  CHECK(cause(reading(kernel + 600us), {.steady_delay = 300us}) == "passed");
  CHECK(cause(reading(kernel * 1.3), {.steady_delay = 1s}) == "timed_too_much");
}

TEST_CASE("no one figure is true of two rounds, however each is stretched") {
  int fits_two = 0;
  for (int i = 0; i < 2000; ++i) {
    const Trial first{.round = i % 2, .stretch = i % 3 == 0 ? 4.0 : 1.0};
    const Trial next{.round = first.round + 1, .stretch = first.stretch * (i % 5 == 0 ? 4 : 1)};
    const Duration shorter = first.draw(500us, 2ms);
    const Duration longer = next.draw(500us, 2ms);
    const Duration figure = frame::random().between(shorter, longer);
    if (first.agrees(figure, shorter) && next.agrees(figure, longer)) ++fits_two;
  }
  CHECK(fits_two == 0);
}
