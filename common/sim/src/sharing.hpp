// The two ways in which work competes: it shares a rate, or it queues for room.
#pragma once

#include <list>
#include <vector>

#include "timeline.hpp"

namespace sim {

/// Something with a limited rate, such as a link. A load of 1 uses all of it.
struct Resource {
  double load = 0;
};

/// The part of a resource that some work would use if it ran alone.
struct Demand {
  Resource* resource;
  double share;
};

/// Work in progress. Each piece slows down by the overload of the busiest resource that it uses.
class Sharing {
 public:
  /// Starts work that would take `alone` if nothing else ran.
  void start(Nanoseconds alone, std::vector<Demand> demands, Action done);

 private:
  struct Work {
    double left_ns;
    double slowdown;
    std::vector<Demand> demands;
    Action done;
  };

  void catch_up();
  void plan();

  std::list<Work> running_;
  Nanoseconds caught_up_ = 0;
  Timeline::Ticket next_end_{};
};

/// Room that is given out in order of asking. Work starts as soon as there is any room left.
class Room {
 public:
  explicit Room(std::int64_t capacity = 1) : free_(capacity) {}

  void enter(std::int64_t size, Action admitted);
  void leave(std::int64_t size);

 private:
  void admit();

  std::int64_t free_;
  std::list<std::pair<std::int64_t, Action>> waiting_;
};

}  // namespace sim
