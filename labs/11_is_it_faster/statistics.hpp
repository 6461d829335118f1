// The arithmetic that you would otherwise look up. Nothing here touches a device.
#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <vector>

inline double mean_of(const std::vector<double>& values) {
  if (values.empty()) throw std::invalid_argument("a mean needs at least one value");
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The sample standard deviation: how far one value usually lies from the mean.
inline double deviation_of(const std::vector<double>& values) {
  if (values.size() < 2) throw std::invalid_argument("a deviation needs at least two values");
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

/// The chance that Student's t with `freedom` degrees of freedom is within √freedom × tan(angle) of
/// zero. For whole degrees of freedom the integral is a finite sum.
inline double t_chance(std::size_t freedom, double angle) {
  const bool odd = freedom % 2 == 1;
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = odd ? cosine : 1;
  for (std::size_t k = odd ? 3 : 2; k <= freedom; k += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

/// Student's t for a two-sided interval from `count` values, which have `count` − 1 degrees of
/// freedom. At 95% it is 2.26 for 10 values, and falls towards 1.96.
inline double t_factor(std::size_t count, double confidence = 0.95) {
  if (count < 2) throw std::invalid_argument("an interval needs at least two values");
  if (!(confidence > 0 && confidence < 1)) {
    throw std::invalid_argument("a confidence is between 0 and 1");
  }
  double low = 0;
  double high = std::numbers::pi / 2;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (t_chance(count - 1, middle) < confidence ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(count - 1)) * std::tan(high);
}
