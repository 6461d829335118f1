// What is true of a right answer to the stages of lab 04 that are arithmetic.
#include <algorithm>
#include <frame/check.hpp>

#include "measure.hpp"

using namespace std::chrono_literals;
using frame::say;
using gputime::Bytes;
using gputime::Duration;
using gputime::Rate;

INVARIANT(both_ways_rate, "the rate is the bytes of both directions, over the time") {
  // The last size overflows a 32-bit byte count.
  for (const std::size_t least : {100'000U, 4'000'000U, 130'000'000U}) {
    const Bytes size(frame::random().between(least, 2 * least));
    const int repeats = frame::random().between(40, 60);
    const Duration time =
        2 * size * repeats / Rate::from_gigabytes_per_second(frame::random().between(5.0, 60.0));
    const Bytes bytes = 2 * size * repeats;
    const Rate truth = bytes / time;
    const auto wrapped = static_cast<std::uint32_t>(bytes.count());
    frame::expect_value(
        both_ways_rate(size, repeats, time), truth,
        say(repeats, " copies of ", size, " each way in ", time, " is"),
        {{"one_direction_counted", truth / 2},
         {"one_direction_counted", truth / 2 * (1e6 / 0x1p20)},
         {"one_direction_counted", truth / 2 * (1e9 / 0x1p30)},
         {"byte_count_overflows", Bytes(wrapped) / time},
         {"byte_count_overflows",
          Rate::from_bytes_per_second(static_cast<std::int32_t>(wrapped) / time.count())}},
        "wrong_byte_count");
  }
}

INVARIANT(total_rate, "the total is all the bytes, from the first start to the last end") {
  for (const std::size_t workers : {3, 16, 2, 1}) {
    // Each worker starts later than the one before, and ends later too.
    std::vector<Window> windows;
    const auto draw = [](auto least, auto most) {
      return std::chrono::microseconds(frame::random().between(least, most));
    };
    const Clock::time_point first(1h + draw(0, 1'000'000));
    Bytes bytes;
    Rate sum;
    Duration longest{};
    Duration all_lengths{};
    for (auto start = first; windows.size() < workers; start += draw(20'000, 30'000)) {
      const Window window{start, start + draw(100'000, 115'000),
                          Bytes(frame::random().between<std::size_t>(1e9, 5e9))};
      windows.push_back(window);
      bytes = bytes + window.bytes;
      sum = sum + window.bytes / (window.end - window.start);
      longest = std::max<Duration>(longest, window.end - window.start);
      all_lengths += window.end - window.start;
    }
    const Duration common = windows.back().end - first;
    const Duration all_busy = windows.front().end - windows.back().start;
    // The first and last in time are not the first and last in the list.
    std::rotate(windows.begin(), windows.end() - 1, windows.end());
    frame::expect_value(total_rate(windows), bytes / common,
                        say(bytes, " moved, by workers that began up to ",
                            windows.front().start - first, " apart, at"),
                        {{"rates_added_up", sum},
                         {"rates_averaged", sum / static_cast<double>(workers)},
                         {"rates_averaged", bytes / all_lengths},
                         {"wrong_window", bytes / longest},
                         {"wrong_window", bytes / all_busy}},
                        "wrong_window");
  }
}

INVARIANT(total_rate, "the worker that starts last need not end last") {
  const Clock::time_point first(1h);
  const std::chrono::microseconds length(frame::random().between(100'000, 200'000));
  const Bytes bytes(frame::random().between<std::size_t>(1e9, 5e9));
  const std::vector<Window> windows{{first, first + length, bytes},
                                    {first + length / 4, first + length / 2, bytes}};
  frame::expect_value(total_rate(windows), 2 * bytes / length,
                      say(2 * bytes, " moved, by one worker within another's window, at"),
                      {{"rates_added_up", 5 * bytes / length}}, "wrong_window");
}
