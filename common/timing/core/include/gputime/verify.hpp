/// @file
/// Compares a result with a reference, both on the host. Nothing here waits for a device.
#pragma once

#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>

namespace gputime {

/// The first place where a result differs from its reference.
struct Mismatch {
  std::size_t index;  ///< Which element.
  double got;         ///< What the result holds.
  double expected;    ///< What the reference holds.
};

/// "element 7 is 0, and should be 42".
std::string to_string(const Mismatch& mismatch);

/// Finds the first element of `got` that differs from `expected` by more than `tolerance`, a
/// fraction of the expected value. NaN matches nothing, not even NaN.
/// @throws std::invalid_argument if the two differ in length.
template <class Got, class Expected>
std::optional<Mismatch> first_mismatch(const Got& got, const Expected& expected,
                                       double tolerance = 0) {
  if (std::size(got) != std::size(expected)) {
    throw std::invalid_argument("the result has " + std::to_string(std::size(got)) +
                                " elements and its reference " +
                                std::to_string(std::size(expected)));
  }
  for (std::size_t i = 0; i < std::size(got); ++i) {
    if (got[i] == expected[i]) continue;
    const Mismatch mismatch{i, static_cast<double>(got[i]), static_cast<double>(expected[i])};
    // Asks "is it close?" rather than "is it far?", because every comparison with NaN is false.
    const bool close =
        std::abs(mismatch.got - mismatch.expected) < tolerance * std::abs(mismatch.expected);
    if (!close) return mismatch;
  }
  return std::nullopt;
}

}  // namespace gputime
