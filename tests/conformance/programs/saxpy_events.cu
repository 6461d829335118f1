// A timing program in the C style: no CUDA header, malloc, printf and events in the default stream.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                \
  do {                                                                             \
    cudaError_t err = call;                                                        \
    if (err != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(err)); \
      exit(1);                                                                     \
    }                                                                              \
  } while (0)

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main(void) {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  printf("%s: %d SMs, warps of %d, compute capability %d.%d, %zu MiB\n", prop.name,
         prop.multiProcessorCount, prop.warpSize, prop.major, prop.minor,
         prop.totalGlobalMem >> 20);

  const int n = 100000;
  const size_t bytes = n * sizeof(float);
  float *x = (float*)malloc(bytes), *y = (float*)malloc(bytes), *d_x, *d_y;
  CHECK(cudaMalloc(&d_x, bytes));
  CHECK(cudaMalloc((void**)&d_y, bytes));
  for (int i = 0; i < n; i++) {
    x[i] = (float)i;
    y[i] = 1.0f;
  }
  CHECK(cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice));

  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start, 0));  // NOLINT(modernize-use-nullptr): as people write it
  saxpy<<<(n + 255) / 256, 256>>>(n, 2, d_x, d_y);
  CHECK(cudaEventRecord(stop));
  CHECK(cudaMemcpy(y, d_y, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaEventSynchronize(stop));
  float ms = 0;
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  printf("saxpy<<<>>> took %f ms\n", ms);

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += y[i] != 2.0f * i + 1.0f;
  printf("%d wrong, time %s\n", wrong, ms > 0 ? "above zero" : "missing");
  free(x);
  free(y);
  CHECK(cudaFree(d_x));
  CHECK(cudaFree(d_y));
  CHECK(cudaDeviceReset());
  return 0;
}
