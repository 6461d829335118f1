#include <utility>

#include "steps.hpp"

namespace {

/// How many blocks' times the kernel takes.
int waves(const Rig& rig, int blocks) {
  const auto once = [&] {
    return with_head_start(
        rig, [] {}, [&] { rig.occupy(blocks); });
  };
  const Duration time = once();
  return static_cast<int>((time < 2 * Rig::block_time ? time : std::min(time, once())) /
                          Rig::block_time);
}

/// The most blocks that take no more than this many waves.
int most_in(const Rig& rig, int wave_count, int most) {
  int low = 1;
  while (most - low > 1) {
    const int middle = static_cast<int>(std::ceil(std::sqrt(1.0 * low * most)));
    const int probe = std::min(middle, most - 1);
    (waves(rig, probe) <= wave_count ? low : most) = probe;
  }
  return low;
}

int first_doubling_too_many(const Rig& rig) {
  int blocks = 1;
  while (waves(rig, blocks) < 2) blocks *= 2;
  return blocks;
}

Range<int> exactly(int blocks) { return {blocks, blocks}; }

Range<int> digit_by_digit(const Rig& rig) {
  int blocks = 1;
  for (int step = 1024; step > 0; step /= 4) {
    while (waves(rig, blocks + step) < 2) blocks += step;
  }
  return exactly(blocks);
}

Range<int> by_the_host(const Rig& rig) {
  const auto fastest = [&](int blocks) {
    return repeat(2, [&] { return gputime::time_on_host([&] { rig.occupy(blocks); }); }).min();
  };
  const Duration threshold = fastest(1) + Rig::block_time / 2;
  int low = 1;
  int high = 64;
  while (fastest(high) < threshold) low = std::exchange(high, 2 * high);
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (fastest(middle) < threshold ? low : high) = middle;
  }
  return exactly(low);
}

Range<int> one_at_a_time(const Rig& rig) {
  int blocks = 1;
  while (waves(rig, blocks + 1) < 2) ++blocks;
  return exactly(blocks);
}

const frame::Attempts<decltype(blocks_to_fill)> blocks_to_fill_attempts(
    "blocks_to_fill", {{"bisects the ratio", frame::passes,
                        [](const Rig& rig) { return exactly(most_in(rig, 1, 16384)); }},
                       {"digit by digit", frame::passes, digit_by_digit},
                       {"doubles and halves by the host's clock", frame::passes, by_the_host},
                       {"one at a time", "over_budget", one_at_a_time},
                       {"stops at a doubling", "too_wide",
                        [](const Rig& rig) {
                          const int blocks = first_doubling_too_many(rig);
                          return Range<int>{blocks / 2, blocks};
                        }},
                       {"takes a power of two", "misses_truth",
                        [](const Rig& rig) { return exactly(first_doubling_too_many(rig) / 2); }},
                       {"is one too many", "misses_truth",
                        [](const Rig& rig) { return exactly(most_in(rig, 1, 16384) + 1); }},
                       {"finds the second step", "misses_truth",
                        [](const Rig& rig) { return exactly(most_in(rig, 2, 16384)); }}});

}  // namespace

Range<int> blocks_to_fill(const Rig& rig) { return blocks_to_fill_attempts.chosen()(rig); }
