// Every way of writing a launch compiles, and runs the right kernel with the right arguments.
#include <algorithm>

#include "support.hpp"

using namespace std;  // As many programs have it. CUDA's min and max must not clash with it.

namespace {

__global__ void store(int* to, int value = 7) { *to = value; }
__global__ void store_twice(int* to, int value) { *to = 2 * value; }
__global__ void overloaded(int* to, int) { *to = 1; }
__global__ void overloaded(int* to, double) { *to = 2; }
__global__ void is_null(int* to, const int* pointer, int2 pair) { *to = !pointer + pair.y; }

namespace inner {
template <class T, int Factor = 1>
__global__ void __launch_bounds__(256) scale(T* to, T value) {
#pragma unroll
  for (int i = 0; i < Factor; ++i) *to += min(value, 100U);
}
}  // namespace inner

__global__ void count_visits(int* visits) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  gputime::spin_for(100 * thread);
  atomicAdd(&visits[block * blockDim.x * blockDim.y * blockDim.z + thread], 1);
}

struct Launcher {
  void (*kernel)(int*, int);
  int* to;
  void run() const { kernel<<<1, 1>>>(to, 21); }
};

#define LAUNCH(name, ...) name##_twice<<<1, 1>>>(__VA_ARGS__)

int result(const int* value) {
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  return *value;
}

}  // namespace

DEVICE_TEST("default arguments, overloads and conversions work as in a call") {
  int* const out = pinned();
  store<<<1, 1>>>(out);
  CHECK(result(out) == 7);
  overloaded<<<1, 1>>>(out, 1.5);
  CHECK(result(out) == 2);
  overloaded<<<1, 1>>>(out, 1);
  CHECK(result(out) == 1);
  is_null<<<1, 1>>>(out, 0, {3, 4});  // NOLINT(modernize-use-nullptr)
  CHECK(result(out) == 5);
}

DEVICE_TEST("templates may be deduced or given, and macros may launch") {
  int* const out = pinned();
  inner::scale<<<1, 1>>>(out, 3);
  CHECK(result(out) == 3);
  inner::scale<int, (4 > 2) + 1><<<1, 1>>>(out, 5);
  CHECK(result(out) == 13);
  LAUNCH(store, out, 4);
  CHECK(result(out) == 8);
}

DEVICE_TEST("a kernel in a variable is read at the launch") {
  int* const out = pinned();
  Launcher launcher{store_twice, out};
  launcher.run();
  launcher.kernel = store;
  CHECK(result(out) == 42);
}

DEVICE_TEST("every thread runs once, even if kernels pause in turn") {
  constexpr int threads = 2 * 3 * 4 * 5 * 2 * 3;
  int* const visits = pinned(threads);
  count_visits<<<dim3(2, 3, 4), dim3(5, 2, 3), 0, new_stream()>>>(visits);
  count_visits<<<24, 30, 0, new_stream()>>>(visits);
  OK(cudaDeviceSynchronize());
  CHECK(count(visits, visits + threads, 2) == threads);
}

DEVICE_TEST("a kernel is loaded once, wherever it is launched from") {
  CHECK(microseconds_of([] { spin<<<1, 1>>>(0); }) == about(404, 0.06));
  const auto same_kernel = spin;
  CHECK(microseconds_of([&] { same_kernel<<<1, 1>>>(0); }) == about(4, 0.06));
}

DEVICE_TEST("a launch returns at once, and a wait takes as long as the kernel") {
  CHECK(warm_microseconds_of([] { spin<<<1, 1>>>(1'000'000); }) == about(1009.5, 0.001));
  CHECK(microseconds_of([] { spin<<<1, 1>>>(1'000'000); }) < 5);
}
