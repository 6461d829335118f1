/// @file
/// An owner of a CUDA event.
#pragma once

#include <gputime/check.hpp>
#include <gputime/handle.hpp>

namespace gputime {

/// A marker that takes the device's time when a stream reaches it. Making and destroying one don't
/// wait for the device.
class Event : public Handle<cudaEvent_t, cudaEventDestroy> {
 public:
  /// `flags` are those of `cudaEventCreateWithFlags`.
  explicit Event(unsigned flags = cudaEventDefault) : Handle(create(flags)) {}

 private:
  static cudaEvent_t create(unsigned flags) {
    cudaEvent_t event = nullptr;
    GPUTIME_CHECK(cudaEventCreateWithFlags(&event, flags));
    return event;
  }
};

}  // namespace gputime
