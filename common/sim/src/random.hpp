#pragma once

#include <cstdint>

namespace sim {

/// SplitMix64. The standard distributions differ between libraries, and a seed must give the same
/// run everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// From 0 up to, but not including, 1.
  double fraction() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
  }

  /// A factor within `reach` of 1, and most often near it.
  double factor(double reach) {
    const double first = fraction();
    return 1 + reach * (first - fraction());
  }

 private:
  std::uint64_t state_;
};

}  // namespace sim
