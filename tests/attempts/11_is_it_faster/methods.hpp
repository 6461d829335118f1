// What the attempts at lab 11 are made of: ways to get an interval, and to read one.
#pragma once

#include <algorithm>
#include <frame/attempts.hpp>

#include "measure.hpp"

using gputime::Duration;
using gputime::Samples;
using Values = std::vector<double>;

inline Values ratios(const Timings& t) {
  Values all;
  for (std::size_t i = 0; i < t.a.size(); ++i) all.push_back(t.b[i] / t.a[i]);
  return all;
}

inline Values logs(Values values) {
  for (double& value : values) value = std::log(value);
  return values;
}

inline Values sorted(Values values) {
  std::sort(values.begin(), values.end());
  return values;
}

inline double error_of(const Values& values) {
  return deviation_of(values) / std::sqrt(static_cast<double>(values.size()));
}

inline Range around(double middle, double reach) { return {middle - reach, middle + reach}; }

/// The mean ratio, give or take this many hundredths of a standard error.
template <int Hundredths>
Range z_on_ratios(const Timings& t) {
  const Values all = ratios(t);
  return around(mean_of(all), Hundredths / 100.0 * error_of(all));
}

inline Range t_on_logs(const Timings& t) {
  const Values all = logs(ratios(t));
  const Range range = around(mean_of(all), t_factor(all.size()) * error_of(all));
  return {std::exp(range.low), std::exp(range.high)};
}

template <int Percent>
Range order_statistics(const Timings& t) {
  Samples all;
  for (const double ratio : ratios(t)) all.add(Duration(ratio));
  const auto interval = all.median_interval(Percent / 100.0);
  return interval ? Range{interval->low.count(), interval->high.count()} : Range{0, HUGE_VAL};
}

inline double median_of(Values values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The percentile bootstrap of B's statistic ÷ A's, resampling whole pairs.
template <double (*Statistic)(Values)>
Range bootstrap(const Timings& t) {
  constexpr std::size_t resamples = 199;
  gputime::Random random(5);
  Values all_a;
  Values all_b;
  for (const Duration time : t.a) all_a.push_back(time.count());
  for (const Duration time : t.b) all_b.push_back(time.count());
  Values estimates;
  Values a(all_a.size());
  Values b(all_a.size());
  while (estimates.size() < resamples) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const std::size_t pick = random() % a.size();
      a[i] = all_a[pick];
      b[i] = all_b[pick];
    }
    estimates.push_back(Statistic(b) / Statistic(a));
  }
  estimates = sorted(estimates);
  return {estimates[4], estimates[resamples - 5]};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it must have median_of's type.
inline double average_of(Values values) { return mean_of(values); }

inline Range unpaired(const Timings& t) {
  Values a;
  Values b;
  for (const Duration time : t.a) a.push_back(std::log(time.count()));
  for (const Duration time : t.b) b.push_back(std::log(time.count()));
  const Range range = around(mean_of(b) - mean_of(a), 2 * std::hypot(error_of(a), error_of(b)));
  return {std::exp(range.low), std::exp(range.high)};
}

inline Range everything(const Timings& /*t*/) { return {0, HUGE_VAL}; }
inline Range around_best(const Timings& t) { return around(t.b.min() / t.a.min(), 0.01); }
inline Range no_width(const Timings& t) { return around(mean_of(ratios(t)), 0); }
inline Range upside_down(const Timings& t) { return t_on_logs({t.b, t.a}); }

inline Verdict tie_first(Range r, double margin) {
  if (r.low > 1 - margin && r.high < 1 + margin) return Verdict::no_difference;
  if (r.high < 1) return Verdict::b_faster;
  return r.low > 1 ? Verdict::b_slower : Verdict::cannot_tell;
}

inline Verdict never_differs(Range /*r*/, double /*margin*/) { return Verdict::no_difference; }
