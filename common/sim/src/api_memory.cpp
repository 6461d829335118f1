#include <cuda_runtime.h>

#include "capture.hpp"
#include "watchdog.hpp"

using namespace sim;

namespace {

std::size_t device_bytes() {
  return static_cast<std::size_t>(runtime().machine.device.memory_mib) << 20;
}

std::size_t bytes_left_to_pin() {
  return (static_cast<std::size_t>(runtime().machine.host.memory_mib) << 20) -
         runtime().memory.pinned();
}

void* allocate(std::size_t bytes, std::size_t available, MemoryKind kind) {
  require(bytes <= available, cudaErrorMemoryAllocation);
  if (bytes == 0) return nullptr;
  void* const start = runtime().memory.allocate(bytes, kind, caller().device);
  require(start != nullptr, cudaErrorMemoryAllocation);
  return start;
}

void allocate_pinned(void** pointer, std::size_t bytes, unsigned flags) {
  const Machine::Host& model = runtime().machine.host;
  current_device();
  forbid_unless_relaxed();
  spend_us(model.allocation_us);
  require(pointer != nullptr && flags < 2 * cudaHostAllocWriteCombined);
  *pointer = allocate(bytes, bytes_left_to_pin(), MemoryKind::pinned);
  host().spend(runtime().time_to_move(bytes, model.pinned_allocation_gb_per_s));
  if ((flags & cudaHostAllocMapped) != 0) watchdog::host_memory_mapped = true;
}

// Queued work may still use the memory, so giving it back waits for that work.
void release(void* pointer, MemoryKind kind, cudaError_t if_unknown) {
  current_device();
  const Allocation* const allocation = runtime().memory.find(pointer);
  require(allocation != nullptr && allocation->start == pointer && allocation->kind == kind,
          if_unknown);
  forbid_unless_relaxed();
  const int owner = allocation->device;
  const Traffic memory{pointer, allocation->bytes};
  for (const Device& device : runtime().devices) {
    const std::vector<OperationPtr> work = unfinished_work(device);
    const bool may_use_it = kind != MemoryKind::device || device.number == owner;
    if (may_use_it && !work.empty()) wait_for(device, work);
  }
  spend_us(runtime().machine.host.allocation_us);
  for (Device& device : runtime().devices) device.cache.forget(memory);
  runtime().memory.release(pointer);
}

void free_memory(void* pointer, MemoryKind kind) {
  if (pointer != nullptr) return release(pointer, kind, cudaErrorInvalidValue);
  current_device();
  spend_on_call();
}

}  // namespace

const void* sim::add_symbol(const void* address, size_t bytes) {
  if (runtime().memory.find(address) == nullptr) {
    runtime().memory.adopt(address, bytes, MemoryKind::symbol, caller().device);
  }
  return address;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call(__func__, [&] {
    const Device& device = current_device();
    spend_on_call();
    if (total != nullptr) *total = device_bytes();
    if (free != nullptr) *free = device_bytes() - runtime().memory.used_on_device(device.number);
  });
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api_call(__func__, [&] {
    const Device& device = current_device();
    forbid_unless_relaxed();
    spend_us(runtime().machine.host.allocation_us);
    require(pointer != nullptr);
    *pointer = allocate(bytes, device_bytes() - runtime().memory.used_on_device(device.number),
                        MemoryKind::device);
  });
}

cudaError_t cudaMallocManaged(void** /*pointer*/, size_t /*bytes*/, unsigned /*flags*/) {
  not_simulated("managed memory (cudaMallocManaged)");
}

cudaError_t cudaFree(void* pointer) {
  return api_call(__func__, [&] { free_memory(pointer, MemoryKind::device); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api_call(__func__, [&] { allocate_pinned(pointer, bytes, cudaHostAllocDefault); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api_call(__func__, [&] { allocate_pinned(pointer, bytes, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call(__func__, [&] { free_memory(pointer, MemoryKind::pinned); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call(__func__, [&] {
    Runtime& all = runtime();
    const Device& device = current_device();
    forbid_unless_relaxed();
    spend_us(all.machine.host.allocation_us);
    require(pointer != nullptr && bytes > 0 && flags < 2 * cudaHostRegisterReadOnly);
    require(bytes <= bytes_left_to_pin(), cudaErrorMemoryAllocation);
    require(!all.memory.overlaps_any(pointer, bytes), cudaErrorHostMemoryAlreadyRegistered);
    all.memory.adopt(pointer, bytes, MemoryKind::registered, device.number);
    if (is_untouched(pointer, bytes)) {
      host().spend(all.time_to_move(bytes, all.machine.host.first_touch_gb_per_s));
    }
    host().spend(all.time_to_move(bytes, all.machine.host.register_gb_per_s));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call(__func__, [&] {
    release(pointer, MemoryKind::registered, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return api_call(__func__, [&] {
    current_device();
    spend_on_call();
    const Allocation* const allocation = runtime().memory.find(on_host);
    require(on_device != nullptr && flags == 0 && allocation != nullptr &&
            !allocation->on_device());
    *on_device = on_host;
    watchdog::host_memory_mapped = true;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call(__func__, [&] {
    spend_on_call();
    require(attributes != nullptr);
    constexpr int no_device = -2;
    void* const address = const_cast<void*>(pointer);
    const Allocation* const allocation = runtime().memory.find(pointer);
    if (allocation == nullptr) {
      *attributes = {cudaMemoryTypeUnregistered, no_device, nullptr, address};
    } else if (allocation->on_device()) {
      *attributes = {cudaMemoryTypeDevice, allocation->device, address, nullptr};
    } else {
      *attributes = {cudaMemoryTypeHost, allocation->device, address, address};
    }
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call(__func__, [&] {
    current_device();
    spend_on_call();
    require(pointer != nullptr);
    require(symbol != nullptr, cudaErrorInvalidSymbol);
    *pointer = const_cast<void*>(symbol);
  });
}
