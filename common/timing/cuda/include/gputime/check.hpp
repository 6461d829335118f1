/// @file
/// Turns a CUDA status into an exception.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

/// Evaluates a CUDA call, and throws gputime::CudaError unless it succeeded. It waits for the
/// device only if the call does.
#define GPUTIME_CHECK(...) ::gputime::check_status((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

namespace gputime {

/// A failed CUDA call. `what()` gives the file, the line, the call and the error.
class CudaError : public std::runtime_error {
 public:
  /// Describes `call`, made at `file` and `line`, which returned `status`.
  CudaError(cudaError_t status, const char* call, const char* file, int line);
  /// What the call returned.
  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  cudaError_t status_;
};

/// The function behind GPUTIME_CHECK(). It does not wait for the device.
inline void check_status(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  // The runtime also keeps the error for cudaGetLastError, where it would be blamed on whichever
  // launch is checked next.
  cudaGetLastError();
  throw CudaError(status, call, file, line);
}

}  // namespace gputime
