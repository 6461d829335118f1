// The simulator's stand-in for the header of this name in the CUDA Toolkit.
#pragma once

// nvcc brings these into every file, and programs rely on that.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cuda_runtime_api.h>
#include <sim/device_functions.hpp>
#include <sim/launch.hpp>

template <class T>
cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}

template <class T>
cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}

template <class T>
cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
cudaError_t cudaHostGetDevicePointer(T** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer((void**)on_device, on_host, flags);
}

// CUDA 13 dropped this name, but older programs are full of it.
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                        cudaGraphNode_t* /*faulty_node*/, char* /*log*/,
                                        size_t /*log_size*/) {
  return cudaGraphInstantiate(runnable, graph);
}

namespace sim {

/// Tells the simulator that these bytes are a `__device__` or `__constant__` variable.
const void* add_symbol(const void* address, size_t bytes);

template <class T>
const void* symbol(const T& variable) {
  return add_symbol((const void*)&variable, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

}  // namespace sim

template <class T>
cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return cudaGetSymbolAddress(pointer, sim::symbol(symbol));
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(sim::symbol(symbol), from, bytes, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, sim::symbol(symbol), bytes, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(sim::symbol(symbol), from, bytes, offset, kind, stream);
}

template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, sim::symbol(symbol), bytes, offset, kind, stream);
}

template <class... Parameter>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameter...)) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class... Parameter>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void (*kernel)(Parameter...),
                                                          int block_size, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_size,
                                                       shared_bytes);
}

template <class... Parameter>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size,
                                               void (*kernel)(Parameter...),
                                               size_t shared_bytes = 0, int size_limit = 0) {
  int device = 0;
  int sm_count = 0;
  *block_size = size_limit > 0 && size_limit < 1024 ? size_limit : 1024;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, device);
  const cudaError_t status =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(grid_size, kernel, *block_size, shared_bytes);
  if (status == cudaSuccess) *grid_size *= sm_count;
  return status;
}
