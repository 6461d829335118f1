#include "steps.hpp"

namespace {

Duration usual_read(const Rig& rig, Bytes footprint, int passes, int count = 3) {
  const auto read = [&] { rig.read(footprint, passes); };
  read();
  return repeat(count,
                [&] {
                  return with_head_start(
                      rig, [] {}, read);
                })
      .median();
}

Rate slope(const Rig& rig, Bytes footprint) {
  return 3 * footprint / (usual_read(rig, footprint, 4) - usual_read(rig, footprint, 1));
}

Range<Rate> one_long_read(const Rig& rig) {
  // So long that the fixed costs are lost in it.
  const Duration pass = usual_read(rig, rig.array_size(), 1, 1);
  const int passes = std::clamp(static_cast<int>(gputime::Milliseconds(0.6) / pass), 2, 20);
  return around(passes * rig.array_size() / usual_read(rig, rig.array_size(), passes), 0.04);
}

Range<Rate> read_slope_by_the_host(const Rig& rig) {
  const auto time = [&](int passes) {
    const auto read = [&] { rig.read(rig.array_size(), passes); };
    return repeat(3, [&] { return gputime::time_on_host(read); }).median();
  };
  rig.read(Bytes(16));
  const Duration one = time(1);
  const int passes = std::clamp(static_cast<int>(gputime::Milliseconds(2) / one), 2, 40);
  return around((passes - 1) * rig.array_size() / (time(passes) - one), 0.04);
}

Range<Rate> one_pass_by_the_host(const Rig& rig) {
  const Bytes part = rig.array_size() / 4;
  const Samples times = repeat(9, [&] { return gputime::time_on_host([&] { rig.read(part); }); });
  return around(part / times.median(), 0.04);
}

const frame::Attempts<decltype(memory_bandwidth)> memory_bandwidth_attempts(
    "memory_bandwidth",
    {{"slope against passes", frame::passes,
      [](const Rig& rig) { return around(slope(rig, rig.array_size()), 0.04); }},
     {"one long read", frame::passes, one_long_read},
     {"slope by the host", frame::passes, read_slope_by_the_host},
     {"reads from the cache", "misses_truth",
      [](const Rig& rig) {
        const Bytes part = rig.array_size() / 48;
        return around(48 * part / usual_read(rig, part, 48), 0.04);
      }},
     {"counts a write too", "misses_truth",
      [](const Rig& rig) { return around(2 * slope(rig, rig.array_size()), 0.04); }},
     {"keeps the fixed costs", "misses_truth", one_pass_by_the_host},
     {"queues reads without end", "over_budget",
      [](const Rig& rig) {
        for (int i = 0; i < without_end; ++i) rig.read(rig.array_size() / 8, 8);
        return Range<Rate>{};
      }},
     {"plays safe", "too_wide",
      [](const Rig& rig) { return around(slope(rig, rig.array_size()), 1.0); }}});

}  // namespace

Range<Rate> memory_bandwidth(const Rig& rig) { return memory_bandwidth_attempts.chosen()(rig); }
