#include <frame/attempts.hpp>

#include "measure.hpp"

namespace {

using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;

template <int Ways, std::size_t Megabyte>
Rate in_megabytes(Bytes size, int repeats, Duration time) {
  return Rate::from_megabytes_per_second(Ways * static_cast<double>(size.count()) * repeats /
                                         Megabyte / time.count());
}

Rate counts_in_32_bits(Bytes size, int repeats, Duration time) {
  return Bytes(2 * static_cast<unsigned>(size.count()) * repeats) / time;
}

const frame::Attempts<decltype(both_ways_rate)> both_ways_rate_attempts(
    "both_ways_rate",
    {{"lets the types do it", frame::passes,
      [](Bytes size, int repeats, Duration time) { return 2 * size * repeats / time; }},
     {"divides the time instead", frame::passes,
      [](Bytes size, int repeats, Duration time) { return size / (time / repeats / 2); }},
     {"mends only the unit", "one_direction_counted", in_megabytes<1, 1'000'000>},
     {"mends only the count", "wrong_unit", in_megabytes<2, 1U << 20U>},
     {"forgets the repeats", "wrong_byte_count",
      [](Bytes size, int, Duration time) { return 2 * size / time; }},
     {"counts in 32 bits", "byte_count_overflows", counts_in_32_bits}});

}  // namespace

Rate both_ways_rate(Bytes size, int repeats, Duration time) {
  return both_ways_rate_attempts.chosen()(size, repeats, time);
}
