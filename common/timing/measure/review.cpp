#include <algorithm>
#include <gputime/blocks.hpp>
#include <gputime/measurement.hpp>

#include "subject.hpp"
#include "thresholds.hpp"

namespace gputime {
namespace {

using Kind = Warning::Kind;

std::string megahertz(double hertz) { return three_digits(hertz / 1e6) + " MHz"; }

/// From the throughput table of the CUDA programming guide. A multiply-add is two operations.
double float_operations_per_cycle(const DeviceFacts& device) {
  const int capability = 10 * device.compute_major + device.compute_minor;
  const bool narrow = capability == 60 || (capability >= 70 && capability <= 80);
  return 2.0 * (narrow ? 64 : 128) * device.multiprocessors;
}

/// Returns whether the events missed the work, which leaves nothing else worth saying.
bool review_stream(Measurement& m) {
  if (m.launch_error) {
    m.warnings.push_back(
        {Kind::failed_launch, 2,
         "a launch failed (" + *m.launch_error + "), so these are not the times of the work"});
  } else if (m.busy_after_stream > detail::idle_wait) {
    m.warnings.push_back({Kind::other_stream, 2,
                          "the device was busy for " + to_string(m.busy_after_stream) +
                              " after the stream was done: work in another stream was not timed"});
  } else if (m.options.gated && m.device_net.interval &&
             m.device_net.interval->high < -m.floor.median / 3) {
    m.warnings.push_back({Kind::other_stream, 2,
                          "the stream did less than an empty kernel does: the work is in another "
                          "stream, or there is none"});
  }
  return !m.warnings.empty();
}

void review_memory(Measurement& m) {
  const Bytes bytes = m.options.amount.memory;
  const Rate peak = m.device.peak_memory_bandwidth;
  if (bytes == Bytes() || m.device_net.median <= m.tick) return;
  m.memory_rate = bytes / m.device_net.median;
  if (peak == Rate()) return;
  m.memory_share = *m.memory_rate / peak;
  if (*m.memory_share <= 1) return;
  std::string message =
      to_string(*m.memory_rate) + " is more than the memory's peak of " + to_string(peak) + ": ";
  const bool beyond_cache =
      why_impossible_in_memory(m.device, bytes, m.device_raw.median).has_value();
  if (beyond_cache) {
    message += "the byte count is wrong, or some of the work was not done";
  } else if (m.options.cache == Cache::hot) {
    message += "the data is in the cache. Measure with Cache::flushed to time the memory";
  } else {
    message += "writes may still be in the cache when the work ends. Use more data";
  }
  m.warnings.push_back({Kind::impossible_rate, beyond_cache ? 1 : 8, message});
}

void review_link(Measurement& m) {
  const Amount& amount = m.options.amount;
  if (amount.link == Bytes()) return;
  // A copy is no kernel, so an empty kernel's time is not taken off it.
  m.link_rate = amount.link / m.device_raw.median;
  if (amount.link_peak) m.link_share = *m.link_rate / *amount.link_peak;
  const Rate peak = amount.link_peak.value_or(fastest_host_link);
  if (*m.link_rate <= peak) return;
  m.warnings.push_back({Kind::impossible_rate, 3,
                        to_string(*m.link_rate) + " is more than the link can carry (" +
                            to_string(peak) + "): the byte count is wrong, or a copy was missed"});
}

void review_operations(Measurement& m) {
  const Amount& amount = m.options.amount;
  if (amount.operations == 0 || m.device_net.median <= m.tick) return;
  m.operations_per_second = amount.operations / m.device_net.median.count();
  const double peak = amount.peak_operations_per_second.value_or(
      float_operations_per_cycle(m.device) * m.clock.highest_hertz);
  m.operations_share = *m.operations_per_second / peak;
  if (*m.operations_share <= 1 + detail::clock_noise) return;
  m.warnings.push_back({Kind::impossible_rate, 7,
                        "the operations come to " + three_digits(*m.operations_share) +
                            " times the device's peak: the count is wrong, the compiler removed "
                            "some, or they have another peak than float arithmetic"});
}

void review_clock(Measurement& m) {
  const SmClock& clock = m.clock;
  if (clock.lowest_hertz < (1 - 2 * detail::clock_noise) * clock.highest_hertz) {
    m.warnings.push_back({Kind::throttling, 11,
                          "the SM clock moved between " + megahertz(clock.lowest_hertz) + " and " +
                              megahertz(clock.highest_hertz) +
                              ": the card is throttling, so times taken apart don't compare"});
  } else if (clock.highest_hertz < detail::low_clock * clock.rated_hertz) {
    m.warnings.push_back({Kind::throttling, 11,
                          "the SM clock was " + megahertz(clock.highest_hertz) + " of a rated " +
                              megahertz(clock.rated_hertz) +
                              ": the card is throttling, or its clock is locked"});
  }
}

void review_drift(Measurement& m) {
  const std::optional<Duration> change = drift(m.device_raw.samples, m.tick);
  const Duration least =
      std::max(detail::least_drift * m.device_raw.median, detail::finest_difference);
  if (change && std::chrono::abs(*change) > least) {
    m.warnings.push_back({Kind::drift, 11,
                          std::string("the time ") + (change->count() > 0 ? "rose" : "fell") +
                              " by " + to_string(std::chrono::abs(*change)) +
                              " from the first half of the samples to the second"});
  } else if (!m.settled) {
    m.warnings.push_back({Kind::drift, 11,
                          "the warm-up had to end before the time was seen to settle: give it a "
                          "larger budget"});
  }
}

void review_floor(Measurement& m) {
  if (m.device_net.median >= m.floor.median) return;
  m.warnings.push_back({Kind::near_floor, 9,
                        "the work takes less than the " + to_string(m.floor.median) +
                            " that timing an empty kernel does, so the raw time is mostly the "
                            "timer's, and the net time is a small difference"});
}

}  // namespace

bool Measurement::warns_of(Warning::Kind kind) const {
  return std::any_of(warnings.begin(), warnings.end(),
                     [kind](const Warning& warning) { return warning.kind == kind; });
}

void review(Measurement& measurement) {
  Measurement& m = measurement;
  detail::validate(m.options.amount);
  m.warnings.clear();
  m.memory_rate = m.link_rate = std::nullopt;
  m.memory_share = m.link_share = m.operations_per_second = m.operations_share = std::nullopt;
  if (review_stream(m)) return;
  review_memory(m);
  review_link(m);
  review_operations(m);
  review_clock(m);
  review_drift(m);
  review_floor(m);
}

}  // namespace gputime
