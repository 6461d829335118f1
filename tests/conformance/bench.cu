#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <gputime/device_code.cuh>
#include <new>
#include <stdexcept>

#include "bench.hpp"

namespace conformance {
namespace {

__global__ void spin(std::uint64_t nanoseconds) { gputime::spin_for(nanoseconds); }
__global__ void write_value(int* where, int value) { *where = value; }

int* touched_pages() {
  constexpr std::size_t largest_page = std::size_t{64} << 10U;
  void* memory = std::aligned_alloc(largest_page, large_size);
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<int*>(std::memset(memory, 1, large_size));
}

// The first use of a kernel, the driver's own for fills and copies included, may wait for the
// device. One case looks at that; in all others it would be mistaken for the call's own habit.
void warm_up(const Bench& b) {
  for (cudaStream_t stream : {b.legacy, b.per_thread, b.blocking, b.other_blocking, b.non_blocking,
                              b.other_non_blocking}) {
    keep_busy(stream, {});
    store(stream, b.device, 0);
    must(cudaStreamSynchronize(stream));
  }
  for (const std::size_t size : {small_size, large_size}) {
    must(cudaMemset(b.device, 0, size));
    must(cudaMemset(b.pinned, 0, size));
    for (int* other : {b.other_device, b.pinned, b.pageable}) {
      must(cudaMemcpy(other, b.device, size, cudaMemcpyDefault));
      must(cudaMemcpy(b.device, other, size, cudaMemcpyDefault));
    }
  }
  must(cudaDeviceSynchronize());
}

Bench make_bench() {
  Bench b;
  must(cudaMalloc(&b.device, large_size));
  must(cudaMalloc(&b.other_device, large_size));
  must(cudaMallocHost(&b.pinned, large_size));
  must(cudaMallocHost(&b.other_pinned, large_size));
  b.pageable = touched_pages();
  b.other_pageable = touched_pages();
  b.registered = touched_pages();
  must(cudaHostRegister(b.registered, large_size, cudaHostRegisterDefault));
  b.blocking = make_stream(cudaStreamDefault);
  b.other_blocking = make_stream(cudaStreamDefault);
  b.non_blocking = make_stream(cudaStreamNonBlocking);
  b.other_non_blocking = make_stream(cudaStreamNonBlocking);
  b.start = make_event(cudaEventDefault);
  b.stop = make_event(cudaEventDefault);
  warm_up(b);
  return b;
}

}  // namespace

const Bench& bench() {
  static const Bench made = make_bench();
  return made;
}

void must(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(name_of(status));
}

std::string name_of(cudaError_t status) { return cudaGetErrorName(status); }

cudaStream_t make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  must(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  must(cudaEventCreateWithFlags(&event, flags));
  return event;
}

void keep_busy(cudaStream_t stream, std::chrono::nanoseconds time) {
  spin<<<1, 1, 0, stream>>>(static_cast<std::uint64_t>(time.count()));
}

void store(cudaStream_t stream, int* where, int value) {
  write_value<<<1, 1, 0, stream>>>(where, value);
}

int read_settled(const int* where) {
  int value = 0;
  must(cudaDeviceSynchronize());
  must(cudaMemcpy(&value, where, sizeof value, cudaMemcpyDefault));
  return value;
}

void write_settled(int* where, int value) {
  must(cudaDeviceSynchronize());
  must(cudaMemcpy(where, &value, sizeof value, cudaMemcpyDefault));
  must(cudaDeviceSynchronize());
}

std::string waits_behind(cudaStream_t busy, const Call& call) {
  // The clock starts before the launch, so a call that waited can't read less than the kernel's
  // time, but for the drift between the host's clock and the device's.
  constexpr auto least_wait = busy_time * 0.95;
  const auto start = std::chrono::steady_clock::now();
  keep_busy(busy);
  const cudaError_t status = call();
  const auto taken = std::chrono::steady_clock::now() - start;
  if (status != cudaSuccess) return name_of(status);
  return taken >= least_wait ? "waited" : "returned";
}

std::string order_behind(cudaStream_t busy, cudaStream_t stream, const Call& queue) {
  cudaEvent_t done = bench().stop;
  std::string seen = waits_behind(busy, [&] {
    must(queue());
    must(cudaEventRecord(done, stream));
    return cudaEventSynchronize(done);
  });
  if (seen == "waited") return "after";
  if (seen == "returned") return "alongside";
  return seen;
}

}  // namespace conformance
