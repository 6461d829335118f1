#include "steps.hpp"

namespace {

Duration usual(const Rig& rig, Bytes size, int count) {
  return repeat(count, [&] { return gputime::time_on_host([&] { rig.copy(size); }); }).median();
}

Range<Rate> slope_by_the_host(const Rig& rig) {
  const Bytes small(64 << 10);
  const Duration extra = usual(rig, Rig::largest_copy, 9) - usual(rig, small, 21);
  return around(Bytes(Rig::largest_copy.count() - small.count()) / extra, 0.04);
}

Range<Rate> slope_by_events(const Rig& rig) {
  const auto time = [&](Bytes size) {
    return repeat(7,
                  [&] {
                    return with_head_start(
                        rig, [] {}, [&] { rig.copy(size); });
                  })
        .median();
  };
  return around(Rig::largest_copy / (time(Rig::largest_copy) - time(Bytes(8192))), 0.04);
}

Range<Rate> fastest_less_fastest(const Rig& rig) {
  const auto fastest = [&](Bytes size, int count) {
    return repeat(count, [&] { return gputime::time_on_host([&] { rig.copy(size); }); }).min();
  };
  const Duration fixed = fastest(Bytes(4), 20);
  return around(Rig::largest_copy / (fastest(Rig::largest_copy, 7) - fixed), 0.04);
}

Range<Rate> never_waits(const Rig& rig) {
  const gputime::HostTimer timer;
  rig.copy(Rig::largest_copy);
  return around(Rig::largest_copy / timer.elapsed(), 0.04);
}

Range<Rate> rate_of(const Rig& rig, Bytes size, int count) {
  return around(size / usual(rig, size, count), 0.04);
}

const frame::Attempts<decltype(link_bandwidth)> link_bandwidth_attempts(
    "link_bandwidth",
    {{"slope by the host", frame::passes, slope_by_the_host},
     {"slope by events", frame::passes, slope_by_events},
     {"the fastest large copy less the fastest small one", frame::passes, fastest_less_fastest},
     {"never waits", "misses_truth", never_waits},
     {"size over time, of a small copy", "misses_truth",
      [](const Rig& rig) { return rate_of(rig, Bytes(128 << 10), 21); }},
     {"from a small copy's rate to a large one's", "too_wide",
      [](const Rig& rig) {
        return Range<Rate>{rate_of(rig, Bytes(16 << 10), 5).low,
                           rate_of(rig, Rig::largest_copy, 3).high};
      }},
     {"has its ends the wrong way round", "not_a_measurement", [](const Rig& rig) {
        const Range<Rate> rate = slope_by_the_host(rig);
        return Range<Rate>{rate.high, rate.low};
      }}});

}  // namespace

Range<Rate> link_bandwidth(const Rig& rig) { return link_bandwidth_attempts.chosen()(rig); }
