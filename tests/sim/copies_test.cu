// Figures here follow from machines/default.json.
#include <sys/mman.h>

#include <algorithm>
#include <vector>

#include "support.hpp"

namespace {

constexpr std::size_t size = 8 * mib;

__constant__ int factors[4];
__device__ int product;

__global__ void multiply() { product = factors[0] * factors[3]; }

double gb_per_s(void* to, const void* from) {
  return size / 1e3 /
         warm_microseconds_of([&] { OK(cudaMemcpy(to, from, size, cudaMemcpyDefault)); });
}

}  // namespace

DEVICE_TEST("each kind of copy runs at its own rate") {
  char* const device = on_device<char>(2 * size);
  char* const host = pinned<char>(size);
  std::vector<char> pageable(size, 1);
  CHECK(gb_per_s(device, host) == about(12));
  CHECK(gb_per_s(host, device) == about(13));
  CHECK(gb_per_s(device, pageable.data()) == about(4));
  CHECK(gb_per_s(pageable.data(), device) == about(4.5));
  CHECK(gb_per_s(device + size, device) == about(185 / 2.0, 0.1));
  OK(cudaHostRegister(pageable.data(), size, 0));
  CHECK(gb_per_s(device, pageable.data()) == about(12));
  OK(cudaHostUnregister(pageable.data()));
}

DEVICE_TEST("the two directions overlap on two streams, up to the link's limit") {
  char* const device = on_device<char>(2 * size);
  char* const host = pinned<char>(2 * size);
  const auto both_ways = [&](cudaStream_t in, cudaStream_t out) {
    return 2 * size / 1e3 / warm_microseconds_of([&] {
             OK(cudaMemcpyAsync(device, host, size, cudaMemcpyDefault, in));
             OK(cudaMemcpyAsync(host + size, device + size, size, cudaMemcpyDefault, out));
           });
  };
  CHECK(both_ways(nullptr, nullptr) == about(12.4));
  CHECK(both_ways(new_stream(), new_stream()) == about(19.4));
}

DEVICE_TEST("a copy's data arrives at its end, but a small pageable source is read at once") {
  int* const device = on_device();
  int* const host = pinned();
  int source = 5;
  spin<<<1, 1>>>(1'000'000);
  OK(cudaMemcpyAsync(device, &source, sizeof source, cudaMemcpyHostToDevice));
  source = 6;
  OK(cudaMemcpyAsync(host, device, sizeof source, cudaMemcpyDeviceToHost));
  CHECK(*host == 0);
  OK(cudaDeviceSynchronize());
  CHECK(*host == 5);
}

DEVICE_TEST("the first copy into untouched memory is slower") {
  char* const device = on_device<char>(size);
  void* const fresh =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto copy = [&] { OK(cudaMemcpy(fresh, device, size, cudaMemcpyDeviceToHost)); };
  CHECK(microseconds_of(copy) == about(size / 4.5e3 + size / 1.5e3));
  CHECK(microseconds_of(copy) == about(size / 4.5e3));
  munmap(fresh, size);
}

DEVICE_TEST("small copies have a rare tail, and otherwise little noise") {
  int* const device = on_device();
  int* const host = pinned();
  std::vector<double> times(10'000);
  for (double& time : times) {
    time = microseconds_of([&] { cudaMemcpy(host, device, sizeof(int), cudaMemcpyDefault); });
  }
  std::sort(times.begin(), times.end());
  CHECK(times[0] == about(8.5, 0.06));
  CHECK(times[9'900] == about(8.5, 0.06));
  CHECK(times[9'980] > 25);
  CHECK(times.back() < 90);
}

DEVICE_TEST("symbols are copied within their bounds") {
  const int values[4] = {6, 0, 0, 7};
  int result = 0;
  OK(cudaMemcpyToSymbol(factors, values, sizeof values));
  multiply<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&result, product, sizeof result));
  CHECK(result == 42);
  CHECK(cudaMemcpyToSymbol(factors, values, sizeof values, 1) == cudaErrorInvalidValue);
}

DEVICE_TEST("memory runs out where the description says, and comes back") {
  void* const most = on_device<char>(1000 * mib);
  void* more = nullptr;
  CHECK(cudaMalloc(&more, 25 * mib) == cudaErrorMemoryAllocation);
  CHECK(cudaMalloc(&more, SIZE_MAX) == cudaErrorMemoryAllocation);
  CHECK(cudaMallocHost(&more, SIZE_MAX) == cudaErrorMemoryAllocation);
  OK(cudaFree(most));
  CHECK(cudaFree(most) == cudaErrorInvalidValue);
  CHECK(cudaMalloc(&more, 25 * mib) == cudaSuccess);
}
