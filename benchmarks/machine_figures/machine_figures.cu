// Prints, as JSON, figures by which to compare a card with its simulated likeness. None is at a
// size that calibrate_machine uses.
#include <cstdio>
#include <cstring>
#include <gputime/buffer.hpp>
#include <gputime/device.hpp>
#include <gputime/device_code.cuh>
#include <gputime/graph.hpp>
#include <gputime/samples.hpp>
#include <gputime/spin.hpp>
#include <gputime/stream.hpp>
#include <gputime/timers.hpp>
#include <iomanip>
#include <iostream>
#include <string>

#include "../exit_code.hpp"
#include "workload.hpp"

namespace {

using namespace gputime::literals;
using namespace std::chrono_literals;
using gputime::Bytes;
using gputime::Duration;

constexpr int block_size = 256;

__global__ void add(const int* a, const int* b, int* sum, std::size_t count) {
  gputime::declare_traffic(count, a, b, sum);
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

void print_figure(const std::string& name, Duration time) {
  static const char* separator = "\n";
  std::cout << std::exchange(separator, ",\n") << "    " << std::quoted(name) << ": "
            << gputime::Microseconds(time).count();
}

// Prints the median of `count` measurements, after one to warm up.
template <class Measure>
void print(const std::string& name, int count, Measure measure) {
  measure();
  gputime::Samples samples;
  for (int i = 0; i < count; ++i) samples.add(measure());
  print_figure(name, samples.median());
}

template <class Work>
void print_host_time(const std::string& name, int count, Work work) {
  print(name, count, [&] { return gputime::time_on_host(work); });
}

template <class Work>
void print_event_time(const std::string& name, int count, cudaStream_t stream, Work work) {
  print(name + ", by events", count, [&] { return gputime::time_on_device(stream, work); });
}

void time_kernels(cudaStream_t stream) {
  for (const Bytes size : {1_MiB, 8_MiB, 64_MiB, 256_MiB}) {
    const std::size_t count = size.count() / sizeof(int);
    const gputime::DeviceBuffer<int> a(count);
    const gputime::DeviceBuffer<int> b(count);
    const gputime::DeviceBuffer<int> sum(count);
    print_event_time(
        "Vector add, " + to_string(size) + " a vector", size < 64_MiB ? 51 : 5, stream, [&] {
          add<<<count / block_size, block_size, 0, stream>>>(a.data(), b.data(), sum.data(), count);
        });
  }
  const auto spin = [&] { gputime::launch_spin(stream, 10us); };
  print_host_time("Kernel of 10 µs", 301, spin);
  print_event_time("Kernel of 10 µs", 301, stream, spin);
}

void time_graphs(cudaStream_t stream) {
  const gputime::Graph graph(stream, [&] {
    for (int i = 0; i < 50; ++i) gputime::launch_spin(stream, 2us);
  });
  const gputime::GraphExec runnable(graph);
  print_host_time("Graph of 50 kernels of 2 µs", 51,
                  [&] { GPUTIME_CHECK(cudaGraphLaunch(runnable, stream)); });
  print_host_time("The same, instantiated each time", 21,
                  [&] { GPUTIME_CHECK(cudaGraphLaunch(gputime::GraphExec(graph), stream)); });
}

// Each launch finds its data where the one before left it. A graph keeps the host's pace out of it.
void time_hot_cache(Bytes cache, cudaStream_t stream) {
  const std::size_t count = cache.count() / 6 / sizeof(int) / block_size * block_size;
  const gputime::DeviceBuffer<int> a(count);
  const gputime::DeviceBuffer<int> b(count);
  const gputime::DeviceBuffer<int> sum(count);
  const gputime::GraphExec runnable(gputime::Graph(stream, [&] {
    for (int i = 0; i < 20; ++i) {
      add<<<count / block_size, block_size, 0, stream>>>(a.data(), b.data(), sum.data(), count);
    }
  }));
  print_host_time("Graph of 20 vector adds, hot in half of the L2 cache", 3,
                  [&] { GPUTIME_CHECK(cudaGraphLaunch(runnable, stream)); });
}

void time_lab_07(int sm_count, cudaStream_t stream) {
  constexpr unsigned terms = 5000;
  const Job job(Formula::times_pi, std::size_t{8} * sm_count * threads_per_block, terms, 1);
  job.upload();
  for (const int blocks :
       {(sm_count + 1) / 2, sm_count, 2 * sm_count, 4 * sm_count, 8 * sm_count}) {
    print_event_time("Lab 07, " + std::to_string(blocks) + " blocks", 5, stream,
                     [&] { job.launch(blocks, stream); });
  }
}

void time_copies(cudaStream_t stream) {
  constexpr Bytes largest = 128_MiB;
  const gputime::DeviceBuffer<char> on_device(2 * largest.count());
  const gputime::PinnedBuffer<char> pinned(2 * largest.count());
  const gputime::PageableBuffer<char> pageable(largest.count());
  std::memset(pinned.data(), 1, pinned.size());
  std::memset(pageable.data(), 1, pageable.size());
  const auto copy = [](void* to, const void* from, Bytes size, cudaStream_t in_stream) {
    GPUTIME_CHECK(cudaMemcpyAsync(to, from, size.count(), cudaMemcpyDefault, in_stream));
  };

  for (const Bytes size : {256_B, 64_KiB, 1_MiB, 16_MiB, largest}) {
    const int count = size <= 1_MiB ? 201 : 9;
    const auto time = [&](const char* kind, void* to, const void* from) {
      print_host_time(kind + to_string(size), count, [&] { copy(to, from, size, stream); });
    };
    time("Pinned to device, ", on_device.data(), pinned.data());
    time("Device to pinned, ", pinned.data(), on_device.data());
    time("Pageable to device, ", on_device.data(), pageable.data());
    time("Device to pageable, ", pageable.data(), on_device.data());
  }

  const gputime::Stream other;
  char* const upper_on_device = on_device.data() + largest.count();
  for (const Bytes size : {16_MiB, largest}) {
    print_host_time("Both ways at once, " + to_string(size) + " each", 9, [&] {
      copy(on_device.data(), pinned.data(), size, stream);
      copy(pinned.data() + largest.count(), upper_on_device, size, other);
    });
  }
  print_event_time("Device to device, " + to_string(largest), 9, stream,
                   [&] { copy(upper_on_device, on_device.data(), largest, stream); });
}

}  // namespace

int main() {
  return exit_code_of([](const gputime::DeviceFacts& device) {
    const gputime::Stream stream;
    std::cout << "{\n  \"schema\": 1,\n  \"device\": " << std::quoted(device.name)
              << ",\n  \"microseconds\": {";
    time_kernels(stream);
    time_graphs(stream);
    time_hot_cache(device.l2_cache, stream);
    time_lab_07(device.multiprocessors, stream);
    time_copies(stream);
    std::cout << "\n  }\n}\n";
  });
}
