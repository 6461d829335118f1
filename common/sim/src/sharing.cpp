#include "sharing.hpp"

namespace sim {

void Sharing::start(Nanoseconds alone, std::vector<Demand> demands, Action done) {
  catch_up();
  running_.push_back({static_cast<double>(alone), 1, std::move(demands), std::move(done)});
  plan();
}

void Sharing::catch_up() {
  const auto passed = static_cast<double>(timeline().now() - caught_up_);
  for (Work& work : running_) work.left_ns -= passed / work.slowdown;
  caught_up_ = timeline().now();
}

void Sharing::plan() {
  timeline().cancel(next_end_);
  if (running_.empty()) return;
  for (const Work& work : running_) {
    for (const Demand& demand : work.demands) demand.resource->load = 0;
  }
  for (const Work& work : running_) {
    for (const Demand& demand : work.demands) demand.resource->load += demand.share;
  }
  auto first = running_.begin();
  for (auto work = running_.begin(); work != running_.end(); ++work) {
    work->slowdown = 1;
    for (const Demand& demand : work->demands) {
      if (demand.share > 0) work->slowdown = std::max(work->slowdown, demand.resource->load);
    }
    if (work->left_ns * work->slowdown < first->left_ns * first->slowdown) first = work;
  }
  next_end_ = timeline().in(nanoseconds(first->left_ns * first->slowdown), [this, first] {
    catch_up();
    const Action done = std::move(first->done);
    running_.erase(first);
    plan();
    done();
  });
}

void Room::enter(std::int64_t size, Action admitted) {
  waiting_.emplace_back(size, std::move(admitted));
  admit();
}

void Room::leave(std::int64_t size) {
  free_ += size;
  admit();
}

void Room::admit() {
  for (; free_ > 0 && !waiting_.empty(); waiting_.pop_front()) {
    free_ -= waiting_.front().first;
    timeline().in(0, std::move(waiting_.front().second));
  }
}

}  // namespace sim
