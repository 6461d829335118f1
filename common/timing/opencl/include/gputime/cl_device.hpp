/// @file
/// Finds and chooses an OpenCL device, and builds kernels for it. Nothing here waits for a queue.
#pragma once

#include <gputime/cl_check.hpp>
#include <gputime/units.hpp>
#include <string_view>
#include <vector>

namespace gputime::opencl {

/// There is no OpenCL device to use. `what()` says what to install.
class NoDevice : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a device says of itself.
struct DeviceFacts {
  cl::Device device;           ///< The device itself.
  std::string name;            ///< The product's name.
  int platform_number = 0;     ///< Its platform's place in the loader's list, from 0.
  std::string platform;        ///< Its platform's name.
  bool is_gpu = false;         ///< Whether it is a GPU, discrete or integrated.
  bool shares_memory = false;  ///< Whether it uses the host's memory, so a map may copy nothing.
  Bytes memory;                ///< All of its memory.
  Bytes largest_buffer;        ///< The most that one buffer can hold.
  Duration timer_step{};       ///< The resolution of its events' timestamps.
};

/// The available devices of every platform: at least one. Does not wait.
/// @throws NoDevice if there is none.
std::vector<DeviceFacts> all_devices();

/// The `devices` on the platform that `platform` names, with the GPUs first. It is a number, or
/// part of a name in either case ("pocl" names PoCL); empty means every platform. Does not wait.
/// @throws std::invalid_argument if no device is on such a platform.
std::vector<DeviceFacts> devices_on(std::vector<DeviceFacts> devices, std::string_view platform);

/// Device `number` of devices_on(), so that 0 is a GPU if there is one. Does not wait.
/// @throws std::invalid_argument if there is no such platform or device.
DeviceFacts choose_device(std::vector<DeviceFacts> devices, std::string_view platform, int number);

/// Compiles `source` for the context's devices. It waits for the compiler, and not for any queue.
/// @throws std::runtime_error with the compiler's log if that fails.
cl::Program build_program(const cl::Context& context, const std::string& source);

}  // namespace gputime::opencl
