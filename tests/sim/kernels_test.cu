// Figures here follow from machines/default.json.
#include <unistd.h>

#include "support.hpp"

namespace {

constexpr int sm_count = 16;

__global__ void compute(double operations) { gputime::declare_operations(operations); }

__global__ void touch(int* a, const double* b, std::size_t count) {
  gputime::declare_traffic(count, a, b);
  *a = 1;
}

__global__ void spin_by_thread() { gputime::spin_for(10'000 * threadIdx.x); }

__global__ void spin_on_cycles(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

__global__ void gate(const unsigned* flag, std::uint64_t patience, int* outcome) {
  *outcome = gputime::wait_for_flag(flag, 1, patience) ? 1 : -1;
}

__global__ void write_to(int* address) { *address = 1; }
__global__ void trap() { __trap(); }

}  // namespace

DEVICE_TEST("declared arithmetic is flat until every SM has a block") {
  const auto time = [](int blocks) {
    return warm_microseconds_of([&] { compute<<<blocks, 256>>>(250'000); });
  };
  CHECK(time(1) == about(1000));
  CHECK(time(sm_count) == about(1000));
  CHECK(time(sm_count + 1) == about(2000));
  CHECK(time(20 * sm_count) == about(20'000));
  // Blocks of a quarter of the size leave gaps, and the last one can't hide half of its own.
  CHECK(warm_microseconds_of([] { compute<<<4 * sm_count, 64>>>(250'000); }) == about(1375));
}

DEVICE_TEST("declared traffic runs at the memory's rate, and results appear at its end") {
  int* const out = pinned();
  constexpr std::size_t count = 185'000'000 / (sizeof(int) + sizeof(double));
  const auto launch = [&] { touch<<<sm_count, 256>>>(out, nullptr, count); };
  CHECK(warm_microseconds_of(launch) == about(1000));
  *out = 0;
  launch();
  usleep(900);
  CHECK(*out == 0);
  usleep(50);
  CHECK(*out == 1);
}

DEVICE_TEST("a spinning kernel lasts as long as its longest thread, for each wave") {
  CHECK(warm_microseconds_of([] { spin_by_thread<<<3, 101>>>(); }) == about(1000));
  CHECK(warm_microseconds_of([] { spin<<<2 * sm_count, 1024>>>(1'000'000); }) == about(1000));
  CHECK(warm_microseconds_of([] { spin<<<2 * sm_count + 1, 1024>>>(1'000'000); }) == about(2000));
  CHECK(warm_microseconds_of([] { spin_on_cycles<<<4, 64>>>(5'000'000); }) == about(5010, 0.002));
}

DEVICE_TEST("kernels in two streams overlap as far as they fit") {
  const auto first = new_stream();
  const auto second = new_stream();
  const auto time_two = [&](int blocks) {
    return warm_microseconds_of([&] {
      for (const auto stream : {first, second}) compute<<<blocks, 256, 0, stream>>>(250'000);
    });
  };
  CHECK(time_two(sm_count / 2) == about(1000));
  CHECK(time_two(sm_count) == about(2000));
  CHECK(warm_microseconds_of([&] {
          for (const auto stream : {first, second})
            spin<<<2 * sm_count, 1024, 0, stream>>>(1'000'000);
        }) == about(2000));
}

DEVICE_TEST("a gate holds its stream until the host stores to the flag") {
  unsigned* const flag = pinned<unsigned>();
  int* const outcome = pinned();
  gate<<<1, 32>>>(flag, 1'000'000'000, outcome);
  usleep(100'000);
  CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  *flag = 1;
  CHECK(microseconds_of([] { OK(cudaDeviceSynchronize()); }) < 5);
  CHECK(*outcome == 1);
}

DEVICE_TEST("a full launch queue holds the host until the gate gives up") {
  int* const outcome = pinned();
  gate<<<1, 1>>>(pinned<unsigned>(), 1'000'000'000, outcome);
  int launches = 0;
  while (*outcome == 0) {
    spin<<<1, 1>>>(0);
    ++launches;
  }
  CHECK(launches == 1024);
  CHECK(*outcome == -1);
}

DEVICE_TEST("an impossible launch is told only by cudaGetLastError, once") {
  int* const out = pinned();
  write_to<<<1, 2048>>>(out);
  OK(cudaDeviceSynchronize());
  CHECK(cudaGetLastError() != cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(*out == 0);
}

DEVICE_TEST("a kernel that crashes spoils its device for every later call") {
  int* const out = pinned();
  cudaError_t expected = cudaErrorLaunchFailure;
  SUBCASE("by a trap") { trap<<<1, 1>>>(); }
  SUBCASE("by running far past an array") {
    write_to<<<1, 1>>>(on_device() + (128 << 10) / sizeof(int));
    expected = cudaErrorIllegalAddress;
  }
  write_to<<<1, 1>>>(out);
  CHECK(cudaDeviceSynchronize() == expected);
  CHECK(*out == 0);
  cudaGetLastError();
  CHECK(cudaFree(nullptr) == expected);
}
