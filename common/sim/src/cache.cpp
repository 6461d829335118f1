#include "cache.hpp"

#include <algorithm>

namespace sim {

std::size_t Cache::pass_through(std::span<const Traffic> arrays) {
  // Data that is larger than the cache must push out its own start before its end is reached, so
  // it goes through in steps. Their size sets how sharply the rate falls past the capacity.
  constexpr std::size_t steps_to_fill = 64;
  std::size_t total = 0;
  for (const Traffic& array : arrays) total += array.bytes;
  const std::size_t steps = 1 + total / (capacity_ / steps_to_fill + 1);

  std::size_t found = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    const auto part_of = [&](const Traffic& array) {
      const auto start = reinterpret_cast<std::uintptr_t>(array.address);
      return Range{start + array.bytes * step / steps, start + array.bytes * (step + 1) / steps};
    };
    // Look first: an array that is both read and written reaches the memory twice.
    for (const Traffic& array : arrays) found += held_of(part_of(array));
    for (const Traffic& array : arrays) {
      remove(part_of(array));
      insert(oldest_first_.end(), part_of(array));
    }
    while (held_ > capacity_) {
      const Range oldest = oldest_first_.front();
      remove({oldest.start, std::min(oldest.end, oldest.start + (held_ - capacity_))});
    }
  }
  return found;
}

void Cache::forget(const Traffic& memory) {
  const auto start = reinterpret_cast<std::uintptr_t>(memory.address);
  remove({start, start + memory.bytes});
}

std::size_t Cache::held_of(Range wanted) const {
  std::size_t held = 0;
  for (auto entry = by_end_.upper_bound(wanted.start);
       entry != by_end_.end() && entry->second->start < wanted.end; ++entry) {
    held += std::min(entry->second->end, wanted.end) - std::max(entry->second->start, wanted.start);
  }
  return held;
}

void Cache::remove(Range unwanted) {
  while (unwanted.start < unwanted.end) {
    const auto entry = by_end_.upper_bound(unwanted.start);
    if (entry == by_end_.end() || entry->second->start >= unwanted.end) return;
    const Range range = *entry->second;
    const auto place = oldest_first_.erase(entry->second);
    by_end_.erase(entry);
    held_ -= range.end - range.start;
    insert(place, {range.start, unwanted.start});
    insert(place, {unwanted.end, range.end});
  }
}

void Cache::insert(Ranges::iterator before, Range range) {
  if (range.start >= range.end) return;
  by_end_[range.end] = oldest_first_.insert(before, range);
  held_ += range.end - range.start;
}

}  // namespace sim
