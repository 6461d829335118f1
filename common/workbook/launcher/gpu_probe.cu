// Says what this toolkit's runtime can see, one fact a line, for choose_backend.cmake and for
// `lab doctor`. It creates no context, so it is quick and disturbs nobody who is using the card.
#include <cuda_runtime.h>

#include <cstdio>

int main() {
  int driver = 0;  // stays 0 where there is none
  cudaDriverGetVersion(&driver);
  std::printf("driver %d\ntoolkit %d\n", driver, CUDART_VERSION);

  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int device = 0; status == cudaSuccess && device < count; ++device) {
    cudaDeviceProp card{};
    status = cudaGetDeviceProperties(&card, device);
    if (status == cudaSuccess) std::printf("gpu %d%d %s\n", card.major, card.minor, card.name);
  }
  if (status != cudaSuccess) std::printf("error %s\n", cudaGetErrorName(status));
}
