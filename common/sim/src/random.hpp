#pragma once

#include <gputime/random.hpp>

namespace sim {

/// The simulator's noise. A seed gives the same run everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  /// From 0 up to, but not including, 1.
  double fraction() { return bits_.between(0.0, 1.0); }

  /// A factor within `reach` of 1, and most often near it.
  double factor(double reach) {
    const double first = fraction();
    return 1 + reach * (first - fraction());
  }

 private:
  gputime::Random bits_;
};

}  // namespace sim
