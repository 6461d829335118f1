#include <cstdio>

#include "capture.hpp"

using namespace sim;

namespace {

cudaDeviceProp properties_of(const Device& device) {
  const Machine::Device& model = runtime().machine.device;
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "Simulated %s", runtime().machine.name.c_str());
  p.totalGlobalMem = static_cast<std::size_t>(model.memory_mib) << 20;
  p.sharedMemPerBlock = p.sharedMemPerMultiprocessor = max_shared_bytes;
  p.totalConstMem = 64 << 10;
  p.regsPerBlock = p.regsPerMultiprocessor = 64 << 10;
  p.warpSize = 32;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = max_threads_per_block;
  p.maxThreadsDim[2] = max_block_depth;
  p.maxGridSize[0] = max_grid_width;
  p.maxGridSize[1] = p.maxGridSize[2] = max_grid_height;
  p.major = model.compute_capability_major;
  p.minor = model.compute_capability_minor;
  p.multiProcessorCount = model.sm_count;
  p.maxThreadsPerMultiProcessor = model.threads_per_sm;
  p.maxBlocksPerMultiProcessor = max_blocks_per_sm;
  p.memoryBusWidth = model.memory_bus_bits;
  p.l2CacheSize = model.l2_kib << 10;
  p.asyncEngineCount = model.copy_engines;
  p.concurrentKernels = p.canMapHostMemory = p.unifiedAddressing = p.deviceOverlap = 1;
  p.pciBusID = device.number + 1;
  p.clockRate = static_cast<int>(model.clock_mhz * 1000);
  p.memoryClockRate = static_cast<int>(model.memory_clock_mhz * 1000);
  if (runtime().hides_facts) {
    p.multiProcessorCount = p.l2CacheSize = p.memoryBusWidth = p.memoryClockRate = 0;
  }
  return p;
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  const std::pair<cudaDeviceAttr, std::size_t> values[] = {
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, p.totalConstMem},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrClockRate, p.clockRate},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrKernelExecTimeout, p.kernelExecTimeoutEnabled},
      {cudaDevAttrIntegrated, p.integrated},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrComputeMode, p.computeMode},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrEccEnabled, p.ECCEnabled},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrPciDeviceId, p.pciDeviceID},
      {cudaDevAttrMemoryClockRate, p.memoryClockRate},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrPciDomainId, p.pciDomainID},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
  };
  for (const auto& [known, value] : values) {
    if (known == attribute) return static_cast<int>(value);
  }
  require(false);
  return 0;
}

template <class T, class Find>
cudaError_t answer(const char* name, T* result, Find find) {
  return api_call(name, [&] {
    spend_on_call();
    require(result != nullptr);
    *result = find();
  });
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) {
  return answer(__func__, version, [] { return CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return answer(__func__, version, [] { return CUDART_VERSION; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return answer(__func__, count, [] { return static_cast<int>(runtime().devices.size()); });
}

cudaError_t cudaGetDevice(int* device) {
  return answer(__func__, device, [] { return caller().device; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(__func__, flags,
                [] { return device_numbered(caller().device).flags | cudaDeviceMapHost; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer(__func__, properties, [&] { return properties_of(device_numbered(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(__func__, value,
                [&] { return attribute_of(properties_of(device_numbered(device)), attribute); });
}

cudaError_t cudaSetDevice(int device) {
  return api_call(__func__, [&] {
    spend_on_call();
    const Device& chosen = device_numbered(device);
    caller().device = device;
    if (!chosen.has_context) current_device();
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call(__func__, [&] {
    spend_on_call();
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    require(flags < 2 * cudaDeviceLmemResizeToMax && (schedule & (schedule - 1)) == 0);
    device_numbered(caller().device).flags = flags;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [] {
    const Device& device = current_device();
    forbid_on(device);
    wait_for(device, unfinished_work(device));
  });
}

cudaError_t cudaDeviceReset() {
  return api_call(__func__, [] {
    Runtime& all = runtime();
    Device& device = device_numbered(caller().device);
    host().wait_until([&] { return unfinished_work(device).empty(); }, Waiting::busy);
    all.memory.release_all(device.number);
    std::erase_if(all.streams, [&](const auto& entry) { return entry.second->device == &device; });
    std::erase_if(all.events,
                  [&](const auto& entry) { return entry.second.device == device.number; });
    for (const StreamPtr& stream : device.streams) {
      if (stream->capture) drop_capture(*stream->capture);
    }
    std::erase_if(all.graphs, [&](const auto& entry) { return entry.second->device == &device; });
    std::erase_if(all.runnable_graphs,
                  [&](const auto& entry) { return entry.second.graph->device == &device; });
    device.streams.resize(1);
    device.cache.clear();
    device.loaded_kernels.clear();
    device.loaded_files.clear();
    device.has_context = false;
    device.flags = 0;
    device.fault = cudaSuccess;
  });
}
