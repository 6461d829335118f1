// A timing program in the C++ style: template kernels, a launch inside a macro and one over several
// lines, a two-dimensional grid, constant memory and an atomic sum.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <chrono>
#include <iostream>
#include <vector>

#define TIME_KERNEL(kernel, grid, block, ...)                                                  \
  do {                                                                                         \
    auto t0 = std::chrono::high_resolution_clock::now();                                       \
    kernel<<<grid, block>>>(__VA_ARGS__);                                                      \
    cudaDeviceSynchronize();                                                                   \
    auto t1 = std::chrono::high_resolution_clock::now();                                       \
    std::cout << #kernel << ": " << std::chrono::duration<double, std::micro>(t1 - t0).count() \
              << " us\n";                                                                      \
  } while (0)

__constant__ float ceiling;

__host__ __device__ __forceinline__ int cell(int row, int column, int width) {
  return row * width + column;
}

template <typename T>
__global__ void fill_squares(T* matrix, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && column < width) matrix[cell(row, column, width)] = T(column * column);
}

template <typename T, int Scale>
__global__ void __launch_bounds__(128) sum_roots(const T* values, int count, int* sum) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(sum, Scale * max(1, static_cast<int>(fminf(sqrtf(values[i]), ceiling))));
  }
}

int main() {
  const int width = 100, height = 30;
  float* matrix = nullptr;
  int* sum = nullptr;
  cudaMalloc(&matrix, width * height * sizeof(float));
  cudaMalloc(&sum, sizeof(int));
  cudaMemset(sum, 0, sizeof(int));
  const float limit = 50;
  cudaMemcpyToSymbol(ceiling, &limit, sizeof limit);

  const dim3 block(16, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  TIME_KERNEL(fill_squares<float>, grid, block, matrix, width, height);

  // clang-format off
  sum_roots<float, 2>
      <<< dim3(1 << 2),  // four blocks
          256 >> 1 >>>
      (matrix,
       width * height,
       sum);
  // clang-format on

  std::vector<int> result(1);
  cudaMemcpy(result.data(), sum, sizeof(int), cudaMemcpyDeviceToHost);
  std::cout << "sum " << result[0] << ", " << cudaGetErrorString(cudaGetLastError()) << '\n';
  cudaFree(matrix);
  cudaFree(sum);
}
