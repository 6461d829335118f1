// OpenCL is loaded while running, since the doctor must also work where its headers are missing.
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdint>

#include "workbook/doctor/examination.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

// From CL/cl.h.
constexpr std::uint32_t cl_platform_name = 0x0902;
constexpr std::uint32_t cl_platform_vendor = 0x0903;
constexpr std::uint32_t cl_device_name = 0x102B;
constexpr std::uint64_t cl_device_type_all = 0xFFFFFFFF;
using GetPlatforms = std::int32_t (*)(std::uint32_t, void**, std::uint32_t*);
using GetDevices = std::int32_t (*)(void*, std::uint64_t, std::uint32_t, void**, std::uint32_t*);
using GetInfo = std::int32_t (*)(void*, std::uint32_t, std::size_t, void*, std::size_t*);

std::string opencl_text(void* loader, const char* function, void* object, std::uint32_t what) {
  std::array<char, 1024> text{};
  reinterpret_cast<GetInfo>(dlsym(loader, function))(object, what, text.size() - 1, text.data(),
                                                     nullptr);
  return trimmed(text.data());
}

}  // namespace

void print_opencl_facts() {
  if (dlopen("libnvidia-opencl.so.1", RTLD_LAZY) != nullptr) fmt::print("nvidia\n");
  void* loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (loader == nullptr) return;
  fmt::print("loader\n");

  std::array<void*, 32> platforms{};
  std::uint32_t count = 0;
  reinterpret_cast<GetPlatforms>(dlsym(loader, "clGetPlatformIDs"))(platforms.size(),
                                                                    platforms.data(), &count);
  for (void* platform : platforms) {
    if (platform == nullptr) continue;
    std::array<void*, 32> devices{};
    reinterpret_cast<GetDevices>(dlsym(loader, "clGetDeviceIDs"))(
        platform, cl_device_type_all, devices.size(), devices.data(), &count);
    std::vector<std::string> names;
    for (void* device : devices) {
      if (device != nullptr)
        names.push_back(opencl_text(loader, "clGetDeviceInfo", device, cl_device_name));
    }
    if (names.empty()) continue;  // a driver for hardware that isn't here
    fmt::print("platform {} ({}): {}\n",
               opencl_text(loader, "clGetPlatformInfo", platform, cl_platform_name),
               opencl_text(loader, "clGetPlatformInfo", platform, cl_platform_vendor),
               joined(names, ", "));
  }
}

}  // namespace workbook
