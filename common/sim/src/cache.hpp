// A device's L2 cache: it holds the bytes that were used most recently.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <sim/kernel_thread.hpp>
#include <span>

namespace sim {

// It keeps exact ranges and not lines, so that no time depends on where an allocation lies.
class Cache {
 public:
  explicit Cache(std::size_t capacity = 0) : capacity_(capacity) {}

  /// Goes through the arrays side by side, from start to end. Returns how many bytes were there.
  std::size_t pass_through(std::span<const Traffic> arrays);

  /// Drops memory that was given back, since its addresses may be used again.
  void forget(const Traffic& memory);
  void clear() { remove({0, UINTPTR_MAX}); }

 private:
  struct Range {
    std::uintptr_t start, end;
  };
  using Ranges = std::list<Range>;

  std::size_t held_of(Range wanted) const;
  void remove(Range unwanted);
  void insert(Ranges::iterator before, Range range);

  std::size_t capacity_;
  std::size_t held_ = 0;
  Ranges oldest_first_;
  std::map<std::uintptr_t, Ranges::iterator> by_end_;
};

}  // namespace sim
