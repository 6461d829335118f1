#include <algorithm>

#include "steps.hpp"

namespace {

Summary with_tail(const Samples& times, Duration typical, Duration tail) {
  return {typical, times.size() >= 500 ? std::optional(tail) : std::nullopt};
}

template <bool Sorts, int Less>
Summary by_index(const Samples& times) {
  std::vector<Duration> all(times.begin(), times.end());
  if (Sorts) std::sort(all.begin(), all.end());
  return with_tail(times, all[all.size() / 2 - Less], all[all.size() * 99 / 100 - Less]);
}

const frame::Attempts<decltype(summarise)> summarise_attempts(
    "summarise", {{"sorts and takes an index", frame::passes, by_index<true, 0>},
                  {"takes the rank below", frame::passes, by_index<true, 1>},
                  {"keeps the maximum", "maximum_as_tail",
                   [](const Samples& t) { return with_tail(t, t.median(), t.max()); }},
                  {"takes the best run", "minimum_as_typical",
                   [](const Samples& t) { return with_tail(t, t.min(), t.percentile(99)); }},
                  {"asks for percentile 0.99", "wrong_percentile",
                   [](const Samples& t) { return with_tail(t, t.median(), t.percentile(0.99)); }},
                  {"forgets to sort", "wrong_percentile", by_index<false, 0>},
                  {"always gives a p99", "tail_from_too_few",
                   [](const Samples& t) {
                     return Summary{t.median(), t.percentile(99)};
                   }},
                  {"never gives a p99", "tail_left_out", [](const Samples& t) {
                     return Summary{t.median(), std::nullopt};
                   }}});

}  // namespace

Summary summarise(const Samples& times) { return summarise_attempts.chosen()(times); }
