// Virtual time, and what is due to happen in it.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>

namespace sim {

using Nanoseconds = std::int64_t;
using Action = std::function<void()>;

inline constexpr Nanoseconds never = INT64_MAX;

/// Rounds to the nearest nanosecond. Anything over a year is `never`, so that sums can't overflow.
constexpr Nanoseconds nanoseconds(double count) {
  if (!(count > 0)) return 0;
  return count > 3e16 ? never : static_cast<Nanoseconds>(2 * count + 1) / 2;
}

class Timeline {
 public:
  /// Actions due at the same time run in the order in which they were added.
  using Ticket = std::pair<Nanoseconds, std::uint64_t>;

  Nanoseconds now() const { return now_; }
  Nanoseconds after(Nanoseconds delay) const { return delay > never - now_ ? never : now_ + delay; }

  Ticket at(Nanoseconds time, Action action);
  Ticket in(Nanoseconds delay, Action action) { return at(after(delay), std::move(action)); }
  void cancel(const Ticket& ticket) { due_.erase(ticket); }

  /// Runs `action` once, when `condition` holds or at `deadline`. This is for memory that others
  /// change without telling the simulator.
  void when(std::function<bool()> condition, Nanoseconds deadline, Action action);

  /// Runs one action that is due now. Returns false if there was none.
  bool run_one();

  /// Moves on to the next action, or to `limit` if that comes first. False if both are `never`.
  bool skip_ahead(Nanoseconds limit);

  bool idle() const { return due_.empty(); }

 private:
  struct Watch {
    std::function<bool()> condition;
    Ticket deadline;
    Action action;
  };

  void fire(std::list<Watch>::iterator watch);

  Nanoseconds now_ = 1'000'000'000'000;  // Like a real clock, it does not start at zero.
  std::uint64_t tickets_ = 0;
  std::map<Ticket, Action> due_;
  std::list<Watch> watches_;
};

Timeline& timeline();

}  // namespace sim
