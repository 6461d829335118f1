// Lab 11. This is the only file that you edit. measure.hpp says what each function must return.
#include <algorithm>
#include <cmath>
#include <vector>

#include "measure.hpp"

/// The logarithm of each pair's ratio. In logarithms, twice as fast and twice as slow cancel.
static std::vector<double> log_ratios(const Timings& timings) {
  std::vector<double> logs;
  for (std::size_t i = 0; i < timings.a.size(); ++i) {
    logs.push_back(std::log(timings.b[i] / timings.a[i]));
  }
  return logs;
}

/// Returns the time of both versions on each of `count` inputs.
Timings time_both(Contest& contest, int count) {
  Timings timings;
  for (int input = 0; input < count; ++input) {
    contest.load(input);
    timings.a.add(contest.time(Version::a));
    timings.b.add(contest.time(Version::b));
  }
  return timings;
}

/// Returns B's usual time divided by A's.
double typical_ratio(const Timings& timings) {
  const gputime::Duration a = timings.a.min();
  const gputime::Duration b = timings.b.min();
  return b / a;
}

/// Returns a 95% interval for the true ratio.
Range ratio_interval(const Timings& timings) {
  const std::vector<double> logs = log_ratios(timings);
  const double reach = t_factor(logs.size()) * deviation_of(logs);
  return {std::exp(mean_of(logs) - reach), std::exp(mean_of(logs) + reach)};
}

/// Returns what may be claimed of a ratio in this range, where `margin` is too little to matter.
Verdict verdict(Range ratio, double margin) {
  const double middle = (ratio.low + ratio.high) / 2;
  if (middle < 1 - margin) return Verdict::b_faster;
  if (middle > 1 + margin) return Verdict::b_slower;
  return Verdict::no_difference;
}

/// Returns which version is faster, from no more than `most_pairs` pairs.
Verdict race(const NextPair& next_pair, int most_pairs) {
  gputime::Samples b_less_a;
  for (int i = 0; i < most_pairs; ++i) {
    const Pair pair = next_pair();
    b_less_a.add(pair.b - pair.a);
    const auto interval = b_less_a.median_interval(0.95);
    if (interval && interval->high.count() < 0) return Verdict::b_faster;
    if (interval && interval->low.count() > 0) return Verdict::b_slower;
  }
  return Verdict::cannot_tell;
}

/// On your own: returns an interval for the ratio of the two scalings, and what may be claimed.
Finding compare_scalings([[maybe_unused]] const Signal& signal, [[maybe_unused]] int count,
                         [[maybe_unused]] double margin) {
  // Write this one from nothing.
  return {};
}
