#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <gputime/units.hpp>
#include <span>

namespace gputime {
namespace {

/// Divides by `step` until the number would print with at most three digits before the point.
std::string scaled(double value, double step, std::span<const char* const> units) {
  std::size_t unit = 0;
  while (unit + 1 < units.size() && std::abs(value) >= step - 0.5) {
    value /= step;
    ++unit;
  }
  return three_digits(value) + ' ' + units[unit];
}

}  // namespace

std::string three_digits(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "infinite" : "-infinite";
  if (value == 0) return "0";
  // The factor moves a value that will round up to the next power of ten, such as 9.996, over it.
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value) / 0.9995)));
  std::array<char, 32> text{};
  if (magnitude < -5 || magnitude > 14) {
    std::snprintf(text.data(), text.size(), "%.2e", value);
  } else {
    std::snprintf(text.data(), text.size(), "%.*f", std::clamp(2 - magnitude, 0, 7), value);
  }
  return text.data();
}

std::string to_string(Duration time) {
  if (time == Duration::zero()) return "0 s";
  if (!std::isfinite(time.count())) return three_digits(time.count());
  return scaled(Nanoseconds(time).count(), 1000, std::array{"ns", "µs", "ms", "s"});
}

std::string to_string(Bytes bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t whole = bytes.count();
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && whole >= 1024; whole /= 1024, ++unit) {
    if (whole % 1024 != 0) return scaled(static_cast<double>(bytes.count()), 1024, units);
  }
  return std::to_string(whole) + ' ' + units[unit];
}

std::string to_string(Rate rate) {
  if (!std::isfinite(rate.bytes_per_second())) return three_digits(rate.bytes_per_second());
  return scaled(rate.bytes_per_second(), 1000, std::array{"B/s", "kB/s", "MB/s", "GB/s"});
}

}  // namespace gputime
