#include <doctest/doctest.h>

#include <gputime/compare.hpp>
#include <gputime/spin.hpp>
#include <gputime/stream.hpp>

using namespace gputime;
using namespace std::chrono_literals;

namespace {

std::function<void()> spin(Duration time, cudaStream_t stream = nullptr) {
  return [=] { launch_spin(stream, time); };
}

}  // namespace

TEST_CASE("a difference of 2% is found, whichever comes first") {
  const Comparison first = compare(spin(200us), spin(204us));
  INFO(to_string(first));
  CHECK(first.faster == Faster::a);
  CHECK(first.stop == Stop::precise);
  CHECK(first.ratio.value().value == doctest::Approx(1.02).epsilon(0.003));
  CHECK(to_string(first).find("a is faster: at 99% confidence") != std::string::npos);
  CHECK(compare(spin(204us), spin(200us)).faster == Faster::b);
}

TEST_CASE("equal work, and a difference below the least effect, have no winner") {
  const Comparison equal = compare(spin(200us), spin(200us));
  CHECK(equal.faster == Faster::cannot_tell);
  CHECK(equal.ratio.value().low < 1);
  CHECK(equal.ratio.value().high > 1);
  CHECK(compare(spin(200us), spin(204us), {.least_effect = 0.05}).faster == Faster::cannot_tell);
}

TEST_CASE("a drift that both share favours neither, and hides no real difference") {
  Duration time = 200us;
  const auto drifts = [&] { launch_spin(nullptr, time += 500ns); };
  const auto slower = [&] { launch_spin(nullptr, 1.1 * (time += 500ns)); };
  CHECK(compare(drifts, drifts, {.budget = 50ms}).faster == Faster::cannot_tell);
  CHECK(compare(drifts, slower, {.budget = 50ms}).faster == Faster::a);
}

TEST_CASE("work in the wrong stream does not win") {
  const Stream stream;
  const Stream other;
  const Comparison result = compare(stream, spin(100us, stream), spin(100us, other));
  CHECK(result.faster == Faster::cannot_tell);
  CHECK_FALSE(result.ratio);
  CHECK(to_string(result).find("warning for b: ") != std::string::npos);
}

TEST_CASE("against a kernel that does nothing, the ratio is of raw times") {
  const Comparison result = compare(spin(0us), spin(50us));
  INFO(to_string(result));
  CHECK(result.faster == Faster::a);
  CHECK(result.of_raw_times);
  CHECK(compare(spin(50us), spin(0us)).faster == Faster::b);
}

TEST_CASE("too few samples give no ratio, and bad options are refused") {
  const Comparison hurried = compare(spin(1ms), spin(2ms), {.budget = 1ms});
  CHECK(hurried.faster == Faster::cannot_tell);
  CHECK_FALSE(hurried.ratio);
  CHECK(hurried.stop == Stop::budget);
  CHECK_THROWS_AS(compare(spin(1us), spin(1us), {.least_effect = -1}), std::invalid_argument);
  CHECK_THROWS_AS(compare(spin(1us), spin(1us), {.confidence = 99}), std::invalid_argument);
}
