// Times a loop on the CPU, and then copies to the device, by each clock that people reach for.
#include <cuda_runtime.h>
#include <sys/time.h>

#include <chrono>
#include <cstdio>
#include <ctime>

template <class Clock>
double chrono_seconds() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

double posix_seconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

double time_of_day() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec + now.tv_usec * 1e-6;
}

double cpu_seconds() { return static_cast<double>(clock()) / CLOCKS_PER_SEC; }

int main() {
  const size_t bytes = 16 << 20;
  char *host, *device;
  cudaStream_t stream;
  cudaMallocHost(&host, bytes);
  cudaMalloc(&device, bytes);
  cudaStreamCreate(&stream);

  // Each takes well over a millisecond on any machine, and a clock that misses it reads far less.
  const auto cpu_loop = [] {
    volatile unsigned sum = 0;
    for (unsigned i = 0; i < 50000000; ++i) sum = sum + i;
  };
  const auto copies = [&] {
    for (int i = 0; i < 32; ++i) {
      cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream);
    }
    cudaStreamSynchronize(stream);
  };

  int saw_both = 0;
  for (const auto now :
       {chrono_seconds<std::chrono::steady_clock>, chrono_seconds<std::chrono::system_clock>,
        posix_seconds, time_of_day, cpu_seconds}) {
    const double start = now();
    cpu_loop();
    const double middle = now();
    copies();
    const double end = now();
    std::printf("loop %.1f ms, copies %.1f ms\n", (middle - start) * 1e3, (end - middle) * 1e3);
    if (middle - start > 1e-3 && end - middle > 1e-3) ++saw_both;
  }
  std::printf("%d clocks saw both\n", saw_both);
  cudaStreamDestroy(stream);
  cudaFree(device);
  cudaFreeHost(host);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
