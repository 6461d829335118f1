// The textbook reduction, whose threads meet at a barrier. Run one after another they would give a
// wrong sum, so the simulator must refuse it.
#include <cstdio>

__global__ void reduce(int* sum) {
  __shared__ int partial[64];
  partial[threadIdx.x] = threadIdx.x;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *sum = partial[0];
}

int main() {
  int sum = 0, *d_sum;
  cudaMalloc(&d_sum, sizeof sum);
  reduce<<<1, 64>>>(d_sum);
  cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
  std::printf("sum %d\n", sum);
  cudaFree(d_sum);
}
