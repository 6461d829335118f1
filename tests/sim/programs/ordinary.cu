// A timing program in the style of forum posts. It knows nothing of the course.
#include <cuda.h>
#include <cuda_profiler_api.h>

#include <chrono>
#include <iostream>

#include "device_launch_parameters.h"

using namespace std;

#define N 100000
#define CHECK(call)                                 \
  if ((call) != cudaSuccess) {                      \
    cerr << cudaGetErrorString(cudaGetLastError()); \
    exit(1);                                        \
  }
#define LAUNCH(kernel, ...) kernel<<<(N + 255) / 256, 256>>>(__VA_ARGS__)

template <typename T>
__device__ __forceinline__ T clipped(T x) {
  return max(0, min(x, 1e9));
}

template <typename T>
__global__ void saxpy(int n, T a, const T* __restrict__ x, T* __restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 7) printf("hello from thread %d\n", i);
  if (i < n) y[i] = clipped(a * x[i] + y[i]) * rsqrtf(1.0f) * __expf(0.0f);
}

int main() {
  auto before = chrono::high_resolution_clock::now();
  static float x[N];
  for (int pass = 0; pass < 100; pass++) {
    for (int i = 0; i < N; i++) x[i] = sqrtf(i % 2 ? 9.0f : 4.0f);
  }
  chrono::duration<double, milli> on_cpu = chrono::high_resolution_clock::now() - before;

  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  float *d_x, *d_y;
  CHECK(cudaMalloc(&d_x, sizeof x));
  CHECK(cudaMalloc((void**)&d_y, sizeof x));
  CHECK(cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_y, 0, sizeof x));

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaProfilerStart();
  cudaEventRecord(start);
  LAUNCH(saxpy, N, 2.0f, d_x, d_y);
  LAUNCH(saxpy, N, 2.0f, d_x, d_y);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms;
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  CHECK(cudaMemcpy(x, d_y, sizeof x, cudaMemcpyDeviceToHost));
  cout << prop.name << ": y = " << x[N - 1] << " after " << ms << " ms\n";
  cout << "the CPU loop took " << (on_cpu.count() > 0.1 ? "some" : "no") << " time\n";
  return cudaDeviceReset();
}
