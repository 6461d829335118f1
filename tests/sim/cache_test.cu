// The default machine's cache holds 4 MiB and moves 555 GB/s; its memory moves 185 GB/s.
#include "support.hpp"

namespace {

__global__ void touch_one(const char* bytes, std::size_t count) {
  gputime::declare_traffic(count, bytes);
}

__global__ void touch_two(const char* first, const char* second, std::size_t count) {
  gputime::declare_traffic(count, first, second);
}

// The rate in GB/s of one launch that moves `count` bytes, without the cost of an empty one.
template <class Launch>
double rate_of(std::size_t count, Launch launch) {
  const double empty = warm_microseconds_of([&] { launch(0); });
  const double full = microseconds_of([&] {
    launch(count);
    OK(cudaDeviceSynchronize());
  });
  return static_cast<double>(count) / (full - empty) / 1000;
}

double read_rate(const char* bytes, std::size_t count) {
  return rate_of(count, [&](std::size_t size) { touch_one<<<16, 1>>>(bytes, size); });
}

doctest::Approx cache_rate() { return about(555, 0.12); }
doctest::Approx memory_rate() { return about(185, 0.06); }

}  // namespace

DEVICE_TEST("data that fits the cache is quick the second time, and larger data is not") {
  const char* const bytes = on_device<char>(16 * mib);
  CHECK(read_rate(bytes, 4 * mib) == memory_rate());
  CHECK(read_rate(bytes, 4 * mib) == cache_rate());
  read_rate(bytes, 4 * mib + mib / 4);
  CHECK(read_rate(bytes, 4 * mib + mib / 4) == memory_rate());
}

DEVICE_TEST("all of a kernel's arrays have to fit together") {
  const char* const first = on_device<char>(3 * mib);
  const char* const second = on_device<char>(3 * mib);
  const auto launch = [&](std::size_t size) { touch_two<<<16, 1>>>(first, second, size / 2); };
  rate_of(6 * mib, launch);
  CHECK(rate_of(6 * mib, launch) == memory_rate());
  rate_of(4 * mib, launch);
  CHECK(rate_of(4 * mib, launch) == cache_rate());
}

DEVICE_TEST("an array that is read and written reaches the memory twice") {
  const char* const bytes = on_device<char>(8 * mib);
  const auto launch = [&](std::size_t size) { touch_two<<<16, 1>>>(bytes, bytes, size / 2); };
  CHECK(rate_of(16 * mib, launch) == memory_rate());
}

DEVICE_TEST("a fill or a copy pushes data out only if there is no room for both") {
  const char* const bytes = on_device<char>(3 * mib);
  char* const scratch = on_device<char>(4 * mib);
  read_rate(bytes, 3 * mib);
  OK(cudaMemset(scratch, 0, mib));
  CHECK(read_rate(bytes, 3 * mib) == cache_rate());
  OK(cudaMemset(scratch, 0, 4 * mib));
  CHECK(read_rate(bytes, 3 * mib) == memory_rate());
  OK(cudaMemcpy(scratch, scratch + 2 * mib, 2 * mib, cudaMemcpyDeviceToDevice));
  CHECK(read_rate(bytes, 3 * mib) == memory_rate());
}

DEVICE_TEST("a copy from the host leaves its data in the cache") {
  char* const bytes = on_device<char>(4 * mib);
  OK(cudaMemcpy(bytes, pinned<char>(4 * mib), 4 * mib, cudaMemcpyHostToDevice));
  CHECK(read_rate(bytes, 4 * mib) == cache_rate());
}

DEVICE_TEST("new memory is cold, even at an address that was hot") {
  char* const bytes = on_device<char>(4 * mib);
  read_rate(bytes, 4 * mib);
  OK(cudaFree(bytes));
  const char* const after_free = on_device<char>(4 * mib);
  CHECK(read_rate(after_free, 4 * mib) == memory_rate());
  OK(cudaDeviceReset());
  CHECK(read_rate(on_device<char>(4 * mib), 4 * mib) == memory_rate());
}
