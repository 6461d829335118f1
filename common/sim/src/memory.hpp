// Which memory is the device's and which is pinned. All of it is ordinary memory of this process.
#pragma once

#include <cstddef>
#include <map>

namespace sim {

enum class MemoryKind { device, symbol, pinned, registered };

struct Allocation {
  const std::byte* start;
  std::size_t bytes;
  MemoryKind kind;
  int device;

  bool on_device() const { return kind == MemoryKind::device || kind == MemoryKind::symbol; }
  /// Whether `count` bytes fit from `address`, which lies in this allocation, to its end.
  bool holds(const void* address, std::size_t count) const {
    return count <= bytes - (static_cast<const std::byte*>(address) - start);
  }
};

class Memory {
 public:
  /// Zeroed memory, or null if the process can't have that much.
  void* allocate(std::size_t bytes, MemoryKind kind, int device);
  /// Takes note of memory that belongs to the program.
  void adopt(const void* start, std::size_t bytes, MemoryKind kind, int device);
  void release(const void* start);
  void release_all(int device);

  /// The allocation in which `address` lies, or null if it is pageable memory.
  const Allocation* find(const void* address) const;
  bool overlaps_any(const void* start, std::size_t bytes) const;

  std::size_t used_on_device(int device) const;
  std::size_t pinned() const;

 private:
  std::map<const void*, Allocation> allocations_;
};

/// Makes is_untouched() give the same answer in every run.
void use_small_pages();

/// Whether this is a large buffer that the program has not yet written or read.
bool is_untouched(const void* start, std::size_t bytes);

}  // namespace sim
