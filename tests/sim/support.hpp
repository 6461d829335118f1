// What the simulator's tests share.
#pragma once

#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <chrono>
#include <gputime/device_code.cuh>

#define OK(call) REQUIRE((call) == cudaSuccess)

/// How many microseconds of virtual time `work` takes.
template <class Work>
double microseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The same for a second run of `work`, up to the moment when the device is idle.
template <class Work>
double warm_microseconds_of(Work work) {
  const auto run = [&] {
    work();
    OK(cudaDeviceSynchronize());
  };
  run();
  return microseconds_of(run);
}

inline doctest::Approx about(double value, double share = 0.03) {
  return doctest::Approx(value).epsilon(share).scale(0);
}

/// Gives each test a fresh device 0.
struct FreshDevice {
  FreshDevice() {
    cudaSetDevice(0);
    cudaDeviceReset();
    cudaFree(nullptr);
    cudaGetLastError();
  }

  template <class T = int>
  static T* pinned(std::size_t count = 1) {
    T* memory = nullptr;
    OK(cudaMallocHost(&memory, count * sizeof(T)));
    return memory;
  }

  template <class T = int>
  static T* on_device(std::size_t count = 1) {
    T* memory = nullptr;
    OK(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
  }

  static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream = nullptr;
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
  }
};

#define DEVICE_TEST(name) TEST_CASE_FIXTURE(FreshDevice, name)

inline __global__ void spin(std::uint64_t nanoseconds) { gputime::spin_for(nanoseconds); }

inline constexpr std::size_t mib = 1 << 20;
