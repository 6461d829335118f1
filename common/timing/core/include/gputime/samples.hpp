/// @file
/// Repeated timings and their statistics. Nothing here touches a device.
#pragma once

#include <gputime/units.hpp>
#include <initializer_list>
#include <optional>
#include <vector>

namespace gputime {

/// The range in which a time is believed to lie.
struct Interval {
  Duration low{};   ///< The lower end.
  Duration high{};  ///< The upper end.

  /// Whether `time` lies in the range, ends included.
  [[nodiscard]] bool contains(Duration time) const { return low <= time && time <= high; }
  /// The distance between the ends.
  [[nodiscard]] Duration width() const { return high - low; }
};

/// Timings in the order in which they were taken, so that a warm-up or a drift can still be seen.
///
/// A statistic of no samples throws `std::logic_error`.
class Samples {
 public:
  /// No samples yet.
  Samples() = default;
  /// These samples, in this order.
  Samples(std::initializer_list<Duration> times);

  /// Appends a sample.
  /// @throws std::invalid_argument if it is NaN or infinite, which would corrupt every statistic.
  void add(Duration time);

  /// How many samples there are.
  [[nodiscard]] std::size_t size() const { return times_.size(); }
  /// Whether there are none.
  [[nodiscard]] bool empty() const { return times_.empty(); }
  /// The sample taken `index`-th, from 0.
  [[nodiscard]] Duration operator[](std::size_t index) const { return times_.at(index); }
  /// The first sample taken.
  [[nodiscard]] auto begin() const { return times_.begin(); }
  /// Past the last sample taken.
  [[nodiscard]] auto end() const { return times_.end(); }

  /// The shortest sample.
  [[nodiscard]] Duration min() const { return percentile(0); }
  /// The longest sample.
  [[nodiscard]] Duration max() const { return percentile(100); }
  /// The middle sample. A few slow ones don't move it.
  [[nodiscard]] Duration median() const { return percentile(50); }
  /// The average. One slow sample moves it.
  [[nodiscard]] Duration mean() const;

  /// The time that `percent` of the samples don't exceed, interpolated between the two nearest.
  /// @throws std::invalid_argument unless `percent` is from 0 to 100.
  [[nodiscard]] Duration percentile(double percent) const;
  /// Whether at least five samples lie on each side of this percentile. With fewer it says little
  /// more than the minimum or the maximum does.
  [[nodiscard]] bool supports(double percent) const;

  /// The width of the middle half of the samples (the interquartile range).
  [[nodiscard]] Duration spread() const { return percentile(75) - percentile(25); }

  /// A range that holds the true median with at least this `confidence`, or nothing if there are
  /// too few samples (under 6 for 95%). It assumes independent samples, of any distribution.
  /// @throws std::invalid_argument unless `confidence` is between 0 and 1.
  [[nodiscard]] std::optional<Interval> median_interval(double confidence = 0.95) const;

 private:
  [[nodiscard]] std::vector<Duration> sorted() const;
  std::vector<Duration> times_;
};

}  // namespace gputime
