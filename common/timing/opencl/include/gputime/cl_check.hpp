/// @file
/// The Khronos C++ bindings for OpenCL, and a way to turn a status into an exception.
#pragma once

/// @cond
// OpenCL 1.2 has all that timing needs, and every vendor supports it.
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
/// @endcond

#include <CL/opencl.hpp>
#include <stdexcept>
#include <string>

/// Evaluates an OpenCL call, and throws gputime::opencl::Error unless it succeeded. It waits for
/// the device only if the call does.
#define GPUTIME_CL_CHECK(...) \
  ::gputime::opencl::check_status((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// Types and functions for timing OpenCL commands. None of them needs CUDA.
namespace gputime::opencl {

/// A failed OpenCL call. `what()` gives the file, the line, the call and the error.
class Error : public std::runtime_error {
 public:
  /// Describes `call`, made at `file` and `line`, which returned `status`. Does not wait.
  Error(cl_int status, const char* call, const char* file, int line);
  /// What the call returned. Does not wait.
  [[nodiscard]] cl_int status() const { return status_; }

 private:
  cl_int status_;
};

/// The name of a status that timing code meets, such as "CL_INVALID_EVENT", or else its number.
/// Does not wait.
std::string status_name(cl_int status);

/// The function behind GPUTIME_CL_CHECK(). Does not wait.
inline void check_status(cl_int status, const char* call, const char* file, int line) {
  if (status != CL_SUCCESS) throw Error(status, call, file, line);
}

/// Makes an `Object` of the bindings, whose constructor takes these arguments and then a pointer to
/// its status: `make<cl::Kernel>(program, "add")`. Does not wait.
/// @throws Error if it fails, where the bindings would leave an empty object.
template <class Object, class... Arguments>
Object make(const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check_status(status, "making an OpenCL object", __FILE__, __LINE__);
  return object;
}

}  // namespace gputime::opencl
