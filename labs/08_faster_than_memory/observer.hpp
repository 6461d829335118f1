// Lets the check follow which memory the workload's kernels use. Outside a check there is none.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <gputime/units.hpp>

/// A stretch of device memory.
struct Region {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;

  Region() = default;
  Region(std::uintptr_t start, std::uintptr_t end) : start(start), end(end) {}
  Region(const void* first, gputime::Bytes bytes)
      : start(reinterpret_cast<std::uintptr_t>(first)), end(start + bytes.count()) {}

  [[nodiscard]] std::size_t size() const { return end > start ? end - start : 0; }
};

/// Is told of each kernel just before it is queued.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_fill(Region data) = 0;
  virtual void on_evict(Region scratch, cudaStream_t stream) = 0;
  /// `data` is a set or a frame. Returns the label for the kernel's probe.
  virtual unsigned on_run(Region data, Region background) = 0;

  static inline Observer* current = nullptr;
};
