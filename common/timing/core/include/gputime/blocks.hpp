/// @file
/// Statistics for timings whose neighbours are alike. Nothing here touches a device.
///
/// A card's clock and temperature change slowly, so a sample resembles the one before it, and an
/// interval that takes the samples as independent is too narrow. These functions cut the samples
/// into a few consecutive blocks, and take only the blocks' medians as independent.
#pragma once

#include <gputime/samples.hpp>
#include <optional>

namespace gputime {

/// The medians of `count` consecutive blocks of nearly equal size, or the samples themselves if
/// there are no more than `count`.
/// @throws std::invalid_argument if `count` is 0.
Samples block_medians(const Samples& samples, std::size_t count);

/// A range that holds the long-run median with this `confidence`, or nothing if there are too few
/// samples. It reaches at least one `tick` to each side of the median: samples that all read the
/// same show only that the timer is coarse.
/// @throws std::invalid_argument unless `confidence` is between 0 and 1.
std::optional<Interval> block_interval(const Samples& samples, double confidence, Duration tick);

/// How far the second half's median lies above the first half's (below, if negative). Nothing if
/// the halves' intervals overlap, so that noise could explain it.
std::optional<Duration> drift(const Samples& samples, Duration tick);

/// Whether a warm-up is over: the last of three or more times is no more than `slack` below either
/// of the two before it. A time that rises is no warm-up, and is left to drift().
bool has_stopped_falling(const Samples& times, Duration slack);

/// One kind of time.
struct Timing {
  Samples samples;                   ///< Every sample, in the order taken.
  Duration median{};                 ///< The figure to quote.
  std::optional<Interval> interval;  ///< Of the median. Nothing if there are too few samples.
};

/// The samples with their median and its block_interval().
Timing summarise(const Samples& samples, double confidence, Duration tick);

/// `raw` less the median of `floor`. The interval allows for the doubt in both.
Timing net_of(const Timing& raw, const Timing& floor);

/// How much longer `b` is than `a`, where the two were sampled in turns. The result's samples are
/// the differences block by block, so a drift that both share has cancelled. A block stands as
/// the mean of its middle half: where times fall on a few levels, a median jumps from one to the
/// next, by more than the differences that matter here.
/// @throws std::invalid_argument if they differ in length.
Timing excess(const Samples& b, const Samples& a, double confidence, Duration tick);

/// How many times as long one thing takes as another.
struct Ratio {
  double value = 1;  ///< The best estimate.
  double low = 1;    ///< The lower end of its interval.
  double high = 1;   ///< The upper end.
};

/// The ratio `(base + extra) / base`. Nothing if either has no interval, or if `base` can't be told
/// from zero.
std::optional<Ratio> ratio_with(const Timing& base, const Timing& extra);

}  // namespace gputime
