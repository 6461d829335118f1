#include <algorithm>
#include <cctype>
#include <gputime/cl_device.hpp>

namespace gputime::opencl {
namespace {

DeviceFacts facts_of(const cl::Device& device, const cl::Platform& platform, int platform_number) {
  cl_bool shares_memory = CL_FALSE;
  // Later versions may drop this query, and the answer is then "no".
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_memory);
  DeviceFacts facts{.device = device,
                    .name = device.getInfo<CL_DEVICE_NAME>(),
                    .platform_number = platform_number,
                    .platform = platform.getInfo<CL_PLATFORM_NAME>(),
                    .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
                    .shares_memory = shares_memory == CL_TRUE,
                    .memory = Bytes(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                    .largest_buffer = Bytes(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>())};
  facts.timer_step = Nanoseconds(device.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>());
  return facts;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool is_on(const DeviceFacts& device, std::string_view platform) {
  if (!platform.empty() && platform.find_first_not_of("0123456789") == std::string_view::npos) {
    return platform == std::to_string(device.platform_number);
  }
  const std::string wanted = lower_case(platform);
  // PoCL's platform goes by its long name only.
  return lower_case(device.platform).find(wanted == "pocl" ? "portable computing" : wanted) !=
         std::string::npos;
}

}  // namespace

std::vector<DeviceFacts> all_devices() {
  // With no platform or no device these calls fail and leave their lists empty.
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<DeviceFacts> found;
  for (std::size_t number = 0; number < platforms.size(); ++number) {
    std::vector<cl::Device> devices;
    platforms[number].getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) continue;
      found.push_back(facts_of(device, platforms[number], static_cast<int>(number)));
    }
  }
  if (found.empty()) {
    throw NoDevice(
        "there is no OpenCL device: install your GPU's OpenCL driver, or PoCL, which runs on any "
        "CPU (apt install pocl-opencl-icd)");
  }
  return found;
}

std::vector<DeviceFacts> devices_on(std::vector<DeviceFacts> devices, std::string_view platform) {
  std::string known;
  for (const DeviceFacts& device : devices) {
    const std::string entry = std::to_string(device.platform_number) + " (" + device.platform + ")";
    if (known.find(entry) == std::string::npos) known += (known.empty() ? "" : ", ") + entry;
  }
  std::erase_if(devices, [&](const DeviceFacts& device) { return !is_on(device, platform); });
  if (devices.empty()) {
    throw std::invalid_argument("there is no OpenCL platform '" + std::string(platform) +
                                "'; those with a device are " + known);
  }
  std::stable_partition(devices.begin(), devices.end(),
                        [](const DeviceFacts& device) { return device.is_gpu; });
  return devices;
}

DeviceFacts choose_device(std::vector<DeviceFacts> devices, std::string_view platform, int number) {
  devices = devices_on(std::move(devices), platform);
  if (number < 0 || static_cast<std::size_t>(number) >= devices.size()) {
    throw std::invalid_argument("there is no OpenCL device " + std::to_string(number) +
                                "; the last is " + std::to_string(devices.size() - 1));
  }
  return devices[number];
}

cl::Program build_program(const cl::Context& context, const std::string& source) {
  auto program = make<cl::Program>(context, source, false);
  const cl_int status = program.build();
  if (status == CL_SUCCESS) return program;
  std::string message = "the OpenCL program did not build (" + status_name(status) + ")";
  for (const auto& entry : program.getBuildInfo<CL_PROGRAM_BUILD_LOG>()) {
    message += "\n" + entry.second;
  }
  throw std::runtime_error(message);
}

}  // namespace gputime::opencl
