// Things that can only be seen from outside the process. The argument chooses one.
#include <chrono>
#include <gputime/device_code.cuh>
#include <gputime/workers.hpp>
#include <latch>
#include <string_view>
#include <thread>
#include <vector>

namespace {

__global__ void meet() { __syncthreads(); }

__global__ void use_shared(int* out) {
  extern __shared__ int sized_at_launch[];
  static __shared__ int fixed[4][4];
  *out = sized_at_launch[0] + fixed[0][0];
}

__global__ void shuffle(int* out) { *out = __shfl_down_sync(~0U, *out, 1); }
__global__ void wait_for_ever(const unsigned* flag) { gputime::wait_for_flag(flag, 1, UINT64_MAX); }

__global__ void wait_in_a_loop(const volatile unsigned* flag) {
  while (*flag == 0) continue;
}

__global__ void raise_flag(unsigned* flag) { *flag = 1; }

void print_times_of_workers() {
  gputime::run_workers(4, [](int worker, gputime::StartLine& line) {
    cudaSetDevice(worker);
    std::vector<char> host(100'000);
    char* device = nullptr;
    cudaMalloc(&device, host.size());
    for (int i = 0; i < 20; ++i) {
      line.wait();
      cudaMemcpy(host.data(), device, host.size(), cudaMemcpyDeviceToHost);
      printf("%d %ld\n", worker, std::chrono::system_clock::now().time_since_epoch().count());
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  unsigned* flag = nullptr;
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped);
  int* number = reinterpret_cast<int*>(flag);

  if (name == "times") print_times_of_workers();
  if (name == "syncthreads") meet<<<1, 2>>>();
  if (name == "shared") use_shared<<<1, 2, 8>>>(number);
  if (name == "shuffle") shuffle<<<1, 32>>>(number);
  if (name == "managed") cudaMallocManaged(&number, 4);
  if (name == "closed_gate") wait_for_ever<<<1, 1>>>(flag);
  if (name == "own_thread") std::thread(cudaDeviceSynchronize).join();
  if (name == "kernel_loop") wait_in_a_loop<<<1, 1>>>(flag);
  if (name == "host_loop") {
    raise_flag<<<1, 1>>>(flag);
    while (*static_cast<volatile unsigned*>(flag) == 0) continue;
  }
  if (name == "own_barrier") {
    std::latch latch(2);
    gputime::run_workers(2, [&](int, gputime::StartLine&) { latch.arrive_and_wait(); });
  }
  return cudaDeviceSynchronize();
}
