#include <cmath>
#include <frame/check.hpp>

namespace frame {
namespace {

bool within(double value, double target, double tolerance) {
  return std::abs(value - target) <= tolerance * std::abs(target);
}

}  // namespace

bool is_unit_slip(double ratio, bool counts_bytes, double tolerance) {
  const int most_binary_prefixes = counts_bytes ? 3 : 0;
  for (int thousands = -3; thousands <= 3; ++thousands) {
    for (int binary = -most_binary_prefixes; binary <= most_binary_prefixes; ++binary) {
      const double slip = std::pow(1000.0, thousands) * std::pow(1.024, binary);
      if (slip != 1 && within(ratio, slip, tolerance)) return true;
    }
  }
  return false;
}

void expect_value(const Value& reported, const Value& truth, const std::string& what,
                  const std::vector<Mistake>& mistakes, const std::string& otherwise,
                  double tolerance) {
  const std::string evidence = say("you reported ", reported, "; ", what, " ", truth);
  if (within(reported.number, truth.number, tolerance)) {
    note_pass(evidence);
    return;
  }
  for (const Mistake& mistake : mistakes) {
    if (!within(reported.number, mistake.gives.number, tolerance)) continue;
    fail(mistake.cause, mistake.evidence.empty() ? evidence : evidence + ". " + mistake.evidence);
  }
  const double ratio = reported.number / truth.number;
  expect(std::isfinite(reported.number) && !(ratio < 0), "not_a_measurement", evidence);
  const bool counts_bytes = truth.unit == "B" || truth.unit == "B/s";
  if (is_unit_slip(ratio, counts_bytes, tolerance)) {
    fail("wrong_unit", say(evidence, ". Yours is ", times(ratio), " that"));
  }
  fail(otherwise, evidence);
}

}  // namespace frame
