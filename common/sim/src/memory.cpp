#include "memory.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdint>

namespace sim {
namespace {

// As on a card, a kernel that runs a little past its array gets away with it, and one that runs
// further crashes. The step is a multiple of every page size in use.
constexpr std::size_t step = 64 << 10;
std::size_t usable_bytes(std::size_t bytes) { return (bytes / step + 2) * step; }

}  // namespace

// Mapped pages cost nothing until they are used, and never hold what an earlier owner left.
void* Memory::allocate(std::size_t bytes, MemoryKind kind, int device) {
  void* const start = mmap(nullptr, usable_bytes(bytes) + step, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  mprotect(static_cast<char*>(start) + usable_bytes(bytes), step, PROT_NONE);
  adopt(start, bytes, kind, device);
  return start;
}

void Memory::adopt(const void* start, std::size_t bytes, MemoryKind kind, int device) {
  allocations_[start] = {static_cast<const std::byte*>(start), bytes, kind, device};
}

void Memory::release(const void* start) {
  const auto entry = allocations_.extract(start);
  if (entry.empty()) return;
  const Allocation& allocation = entry.mapped();
  if (allocation.kind == MemoryKind::device || allocation.kind == MemoryKind::pinned) {
    munmap(const_cast<void*>(start), usable_bytes(allocation.bytes) + step);
  }
}

void Memory::release_all(int device) {
  for (auto next = allocations_.begin(); next != allocations_.end();) {
    const Allocation& allocation = (next++)->second;
    if (allocation.device == device) release(allocation.start);
  }
}

const Allocation* Memory::find(const void* address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const Allocation& before = std::prev(after)->second;
  return address < before.start + before.bytes ? &before : nullptr;
}

bool Memory::overlaps_any(const void* start, std::size_t bytes) const {
  const auto after = allocations_.upper_bound(start);
  return find(start) != nullptr ||
         (after != allocations_.end() && after->first < static_cast<const char*>(start) + bytes);
}

std::size_t Memory::used_on_device(int device) const {
  std::size_t used = 0;
  for (const auto& [start, allocation] : allocations_) {
    if (allocation.kind == MemoryKind::device && allocation.device == device) {
      used += allocation.bytes;
    }
  }
  return used;
}

std::size_t Memory::pinned() const {
  std::size_t used = 0;
  for (const auto& [start, allocation] : allocations_) {
    if (!allocation.on_device()) used += allocation.bytes;
  }
  return used;
}

// A huge page makes its neighbours look touched, and where it falls changes from run to run.
void use_small_pages() { prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); }

// One page in the middle stands for all, since the allocator itself writes at the ends.
bool is_untouched(const void* start, std::size_t bytes) {
  constexpr std::size_t smallest = 256 << 10;
  if (bytes < smallest) return false;
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t middle = (reinterpret_cast<std::uintptr_t>(start) + bytes / 2) / page * page;
  unsigned char resident = 1;
  return mincore(reinterpret_cast<void*>(middle), page, &resident) == 0 && (resident & 1) == 0;
}

}  // namespace sim
