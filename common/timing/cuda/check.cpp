#include <gputime/check.hpp>
#include <string>

namespace gputime {

CudaError::CudaError(cudaError_t status, const char* call, const char* file, int line)
    : std::runtime_error(std::string(file) + ':' + std::to_string(line) + ": " + call +
                         " failed: " + cudaGetErrorString(status) + " (" +
                         cudaGetErrorName(status) + ')'),
      status_(status) {}

}  // namespace gputime
