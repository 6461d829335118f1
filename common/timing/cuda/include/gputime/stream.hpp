/// @file
/// An owner of a CUDA stream.
#pragma once

#include <gputime/check.hpp>
#include <gputime/handle.hpp>

namespace gputime {

/// A queue of work on the current device. Making and destroying one don't wait for the device.
class Stream : public Handle<cudaStream_t, cudaStreamDestroy> {
 public:
  /// By default the stream is independent of the default stream. With `cudaStreamDefault` the two
  /// wait for each other.
  explicit Stream(unsigned flags = cudaStreamNonBlocking) : Handle(create(flags)) {}

 private:
  static cudaStream_t create(unsigned flags) {
    cudaStream_t stream = nullptr;
    GPUTIME_CHECK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
  }
};

}  // namespace gputime
