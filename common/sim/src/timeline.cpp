#include "timeline.hpp"

namespace sim {

Timeline::Ticket Timeline::at(Nanoseconds time, Action action) {
  const Ticket ticket{std::max(time, now_), ++tickets_};
  due_.emplace(ticket, std::move(action));
  return ticket;
}

void Timeline::when(std::function<bool()> condition, Nanoseconds deadline, Action action) {
  const auto watch = watches_.insert(watches_.end(), {std::move(condition), {}, std::move(action)});
  watch->deadline = at(deadline, [this, watch] { fire(watch); });
}

void Timeline::fire(std::list<Watch>::iterator watch) {
  const Action action = std::move(watch->action);
  cancel(watch->deadline);
  watches_.erase(watch);
  action();
}

bool Timeline::run_one() {
  for (auto watch = watches_.begin(); watch != watches_.end(); ++watch) {
    if (!watch->condition()) continue;
    fire(watch);
    return true;
  }
  if (due_.empty() || due_.begin()->first.first > now_) return false;
  due_.extract(due_.begin()).mapped()();
  return true;
}

bool Timeline::skip_ahead(Nanoseconds limit) {
  const Nanoseconds next = due_.empty() ? limit : std::min(limit, due_.begin()->first.first);
  if (next == never) return false;
  now_ = next;
  return true;
}

// The simulator's state is never destroyed, because the program's own static objects may read the
// clock or free memory as they go.
Timeline& timeline() {
  static auto* const instance = new Timeline;
  return *instance;
}

}  // namespace sim
