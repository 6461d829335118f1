#include <algorithm>
#include <frame/probe.cuh>
#include <gputime/host_work.hpp>
#include <gputime/random.hpp>

#include "workload.hpp"

namespace {

// With 16 bytes to a load, each thread keeps more data in flight, which is what a memory needs to
// reach its peak.
__global__ void add_vectorised(const int* a, const int* b, int* sum, std::size_t count) {
  gputime::declare_traffic(count, a, b, sum);
  const std::size_t first = 4 * frame::thread_index();
  if (first + 4 > count) {
    for (std::size_t i = first; i < count; ++i) sum[i] = a[i] + b[i];
    return;
  }
  const int4 x = *reinterpret_cast<const int4*>(a + first);
  const int4 y = *reinterpret_cast<const int4*>(b + first);
  *reinterpret_cast<int4*>(sum + first) = make_int4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
}

__host__ __device__ std::uint8_t brighter(std::uint8_t pixel) {
  return static_cast<std::uint8_t>(255 - (255 - pixel) * 3 / 4);
}

}  // namespace

__global__ void add(const int* a, const int* b, int* sum, std::size_t count) {
  frame::probe();
  gputime::declare_traffic(count, a, b, sum);
  const std::size_t i = frame::thread_index();
  if (i < count) sum[i] = a[i] + b[i];
}

__global__ void brighten(const std::uint8_t* input, std::uint8_t* output, std::size_t count) {
  frame::probe();
  gputime::declare_traffic(count, input, output);
  const std::size_t i = frame::thread_index();
  if (i < count) output[i] = brighter(input[i]);
}

Vectors::Vectors(std::size_t count, int max_value, std::uint64_t seed)
    : a_(count),
      b_(count),
      sum_(count),
      host_a_(count),
      host_b_(count),
      host_sum_(count),
      reference_(count) {
  gputime::Random random(seed);
  random.fill(host_a_, 0, max_value);
  random.fill(host_b_, 0, max_value);
  add_on_cpu();
  spoil_sums();
}

void Vectors::upload() const {
  gputime::copy_and_wait(host_a_, a_);
  gputime::copy_and_wait(host_b_, b_);
}

void Vectors::spoil_sums() const {
  std::fill(host_sum_.begin(), host_sum_.end(), -1);
  gputime::copy_and_wait(host_sum_, sum_);
}

void Vectors::launch(std::size_t count) const {
  add<<<blocks_for(count), threads_per_block>>>(a(), b(), sum(), count);
  GPUTIME_CHECK(cudaGetLastError());
}

void Vectors::launch_vectorised(std::size_t count) const {
  add_vectorised<<<blocks_for((count + 3) / 4), threads_per_block>>>(a(), b(), sum(), count);
  GPUTIME_CHECK(cudaGetLastError());
}

void Vectors::add_on_cpu() const {
  std::transform(host_a_.begin(), host_a_.end(), host_b_.begin(), reference_.begin(),
                 [](int x, int y) { return x + y; });
  gputime::declare_host_work(3 * bytes(), static_cast<double>(size()));
}

std::optional<gputime::Mismatch> Vectors::host_sum_mismatch() const {
  return gputime::first_mismatch(host_sum_, reference_);
}

std::optional<gputime::Mismatch> Vectors::device_sum_mismatch() const {
  gputime::copy_and_wait(sum_, host_sum_);
  return host_sum_mismatch();
}

Picture::Picture(std::size_t pixels, std::uint64_t seed)
    : input_(pixels), output_(pixels), host_pixels_(pixels) {
  gputime::Random(seed).fill(host_pixels_, 0, 255);
  GPUTIME_CHECK(cudaMemset(input(), 0, pixels));
  GPUTIME_CHECK(cudaMemset(output(), 0, pixels));
  GPUTIME_CHECK(cudaDeviceSynchronize());
}

std::optional<gputime::Mismatch> Picture::output_mismatch() const {
  const gputime::PageableBuffer<std::uint8_t> got(size());
  const gputime::PageableBuffer<std::uint8_t> expected(size());
  gputime::copy_and_wait(output_, got);
  std::transform(host_pixels_.begin(), host_pixels_.end(), expected.begin(), brighter);
  return gputime::first_mismatch(got, expected);
}
