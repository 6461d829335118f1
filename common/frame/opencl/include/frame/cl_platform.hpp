// The OpenCL device that --platform and --device chose.
#pragma once

#include <gputime/cl_device.hpp>

namespace frame::opencl {

/// Valid once the frame has opened the device, as it has in every section and every check.
const gputime::opencl::DeviceFacts& device();
const cl::Context& context();

}  // namespace frame::opencl
