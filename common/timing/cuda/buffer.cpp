#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <gputime/buffer.hpp>
#include <limits>
#include <string>

namespace gputime::detail {
namespace {

Bytes host_memory() {
  return Bytes(sysconf(_SC_PAGESIZE)) * static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES));
}

[[noreturn]] void refuse(Memory memory, Bytes wanted) {
  if (memory != Memory::device) {
    throw OutOfMemory("can't allocate " + to_string(wanted) + " of " +
                      (memory == Memory::pinned ? "pinned" : "pageable") +
                      " memory: the host has " + to_string(host_memory()) + " in all");
  }
  std::size_t free = 0;
  std::size_t total = 0;
  GPUTIME_CHECK(cudaMemGetInfo(&free, &total));
  throw OutOfMemory("can't allocate " + to_string(wanted) + " of device memory: " +
                    to_string(Bytes(free)) + " of " + to_string(Bytes(total)) + " is free");
}

}  // namespace

void* allocate(Memory memory, std::size_t count, std::size_t element_size) {
  if (count == 0) return nullptr;
  if (count > std::numeric_limits<std::size_t>::max() / element_size) {
    throw OutOfMemory("can't allocate " + std::to_string(count) +
                      " elements: their size overflows");
  }
  const Bytes wanted(count * element_size);
  // Linux may grant more than it has, and kill the process when the memory is first used.
  if (memory != Memory::device && wanted > host_memory()) refuse(memory, wanted);

  void* pointer = nullptr;
  try {
    if (memory == Memory::device) {
      GPUTIME_CHECK(cudaMalloc(&pointer, wanted.count()));
    } else if (memory == Memory::pinned) {
      GPUTIME_CHECK(
          cudaHostAlloc(&pointer, wanted.count(), cudaHostAllocPortable | cudaHostAllocMapped));
    } else {
      // A type's alignment divides its size, and may be more than malloc gives.
      const std::size_t alignment = std::size_t{1} << std::countr_zero(element_size);
      pointer = std::aligned_alloc(alignment, wanted.count());
    }
  } catch (const CudaError& error) {
    if (error.status() != cudaErrorMemoryAllocation) throw;
  }
  if (pointer == nullptr) refuse(memory, wanted);
  return pointer;
}

void release(Memory memory, void* pointer) noexcept {
  if (pointer == nullptr) return;
  // A failure here repeats an earlier error, which its own call has reported.
  if (memory == Memory::device) {
    cudaFree(pointer);
  } else if (memory == Memory::pinned) {
    cudaFreeHost(pointer);
  } else {
    std::free(pointer);
  }
}

}  // namespace gputime::detail
