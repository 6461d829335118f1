/// @file
/// What the owners of streams, events and graphs have in common.
#pragma once

#include <cuda_runtime.h>

#include <utility>

namespace gputime {

/// A move-only owner of a CUDA handle. It converts to the handle, so it can be passed straight to a
/// CUDA call. Nothing here waits for the device.
template <class Raw, cudaError_t (*Destroy)(Raw)>
class Handle {
 public:
  /// Takes over the handle of `other`, which is left with none.
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  /// Destroys its own handle, and takes over that of `other`.
  Handle& operator=(Handle&& other) noexcept {
    Handle taken(std::move(other));
    std::swap(raw_, taken.raw_);
    return *this;
  }
  ~Handle() {
    if (raw_ != nullptr) Destroy(raw_);
  }

  /// The handle.
  [[nodiscard]] Raw get() const { return raw_; }
  /// The handle.
  operator Raw() const { return raw_; }

 protected:
  /// Owns `raw`.
  explicit Handle(Raw raw) : raw_(raw) {}

 private:
  Raw raw_;
};

}  // namespace gputime
