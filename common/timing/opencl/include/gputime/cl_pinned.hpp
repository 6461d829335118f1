/// @file
/// An owner of pinned host memory for OpenCL.
#pragma once

#include <gputime/cl_check.hpp>
#include <gputime/units.hpp>

namespace gputime::opencl {

/// Host memory that the driver allocates, and so can lock in place. OpenCL has no call for that:
/// the custom is to map a buffer made with `CL_MEM_ALLOC_HOST_PTR`, and a driver may ignore it.
class PinnedMemory {
 public:
  /// Allocates `size` bytes, with undefined contents. **Waits** for earlier work in `queue`.
  /// @throws Error if they don't fit.
  PinnedMemory(const cl::CommandQueue& queue, Bytes size);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  /// Gives the memory back. **Waits** for the queue, whose commands may still be using it.
  ~PinnedMemory();

  /// The first byte, to pass to reads and writes as any host pointer. Does not wait.
  [[nodiscard]] void* data() const { return data_; }
  /// How many bytes there are. Does not wait.
  [[nodiscard]] Bytes bytes() const { return size_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  Bytes size_;
  void* data_ = nullptr;
};

}  // namespace gputime::opencl
