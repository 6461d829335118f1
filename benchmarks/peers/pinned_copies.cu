// The rate of pinned copies of 512 MiB in each direction, by gputime::measure, with the data
// checked.
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <gputime/device_code.cuh>
#include <gputime/measure.hpp>
#include <gputime/stream.hpp>
#include <memory>
#include <thread>
#include <vector>

#include "figures.hpp"

namespace {

using namespace gputime;
using Word = unsigned long long;

constexpr unsigned threads_per_block = 256;
constexpr std::size_t count = (512_MiB).count() / sizeof(Word);
constexpr unsigned blocks = count / threads_per_block;

/// Never zero, and different in every place.
__device__ Word pattern(Word place) { return (place + 1) * 0x9e3779b97f4a7c15U; }

__global__ void write_pattern(Word* words) {
  declare_traffic(count, words);
  const Word place = Word{blockIdx.x} * blockDim.x + threadIdx.x;
  words[place] = pattern(place);
}

__global__ void find_damage(const Word* words, int* damaged) {
  declare_traffic(count, words);
  const Word place = Word{blockIdx.x} * blockDim.x + threadIdx.x;
  if (words[place] != pattern(place)) *damaged = 1;
}

/// Pinning fresh memory is mostly the wait for its pages. Threads fetch them while CUDA starts.
class HostPages {
 public:
  HostPages() {
    if (!words_) return;
    madvise(words_.get(), bytes, MADV_HUGEPAGE);
    for (std::size_t part = 0; part < parts; ++part) {
      threads_.emplace_back(
          [this, part] { std::memset(words_.get() + part * count / parts, 0, bytes / parts); });
    }
  }

  /// Waits for the pages, and pins them until the process ends.
  Word* pin() {
    if (!words_) throw OutOfMemory("can't allocate 512 MiB on the host");
    threads_.clear();
    GPUTIME_CHECK(cudaHostRegister(words_.get(), bytes, cudaHostRegisterDefault));
    return words_.release();
  }

 private:
  static constexpr std::size_t bytes = count * sizeof(Word);
  static constexpr std::size_t parts = 4;
  std::unique_ptr<Word, void (*)(void*)> words_{
      static_cast<Word*>(std::aligned_alloc((2_MiB).count(), bytes)), std::free};
  std::vector<std::jthread> threads_;
};

Rate copy_rate(Word* to, const Word* from, cudaStream_t stream) {
  const Bytes bytes = bytes_of<Word>(count);
  const auto copy = [&] {
    GPUTIME_CHECK(cudaMemcpyAsync(to, from, bytes.count(), cudaMemcpyDefault, stream));
  };
  const MeasureOptions options{.amount = {.link = bytes}, .budget = std::chrono::milliseconds(80)};
  return measure(stream, copy, options).link_rate.value();
}

// The pattern goes out to the host, is wiped on the device and comes back. It can only be whole if
// both directions carried every byte.
void print_rates(HostPages& pages) {
  const Stream stream;
  const DeviceBuffer<Word> device(count);
  Word* const host = pages.pin();
  const PinnedBuffer<int> damaged(1);
  damaged[0] = 0;

  write_pattern<<<blocks, threads_per_block, 0, stream>>>(device.data());
  const Rate to_host = copy_rate(host, device.data(), stream);
  GPUTIME_CHECK(cudaMemsetAsync(device.data(), 0, device.bytes().count(), stream));
  const Rate to_device = copy_rate(device.data(), host, stream);
  find_damage<<<blocks, threads_per_block, 0, stream>>>(device.data(), damaged.data());
  GPUTIME_CHECK(cudaGetLastError());
  GPUTIME_CHECK(cudaStreamSynchronize(stream));
  if (damaged[0] != 0) throw std::runtime_error("the data changed on its way out and back");

  print_figure("to_device", "rate", to_device.bytes_per_second());
  print_figure("to_host", "rate", to_host.bytes_per_second());
}

}  // namespace

int main() {
  HostPages pages;
  return print_figures([&] { print_rates(pages); });
}
