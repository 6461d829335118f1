// The kernels' times as the profiler's interface records them. It is a program of its own because
// recording changes what events read.
#include <cupti.h>

#include <gputime/check.hpp>
#include <gputime/samples.hpp>
#include <mutex>

#include "figures.hpp"
#include "kernels.hpp"

namespace {

constexpr std::size_t launches = 101;
constexpr std::size_t buffer_words = 1 << 17;

// CUPTI's callbacks take no argument of ours, and may come on a thread of its own.
std::mutex recorded_mutex;
gputime::Samples recorded;

void check(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* text = "";
  cuptiGetResultString(result, &text);
  throw std::runtime_error(std::string("CUPTI failed: ") + text);
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = reinterpret_cast<std::uint8_t*>(new std::uint64_t[buffer_words]());
  *size = buffer_words * sizeof(std::uint64_t);
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t filled) {
  const std::lock_guard lock(recorded_mutex);
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    // Later versions of this record only add fields after these.
    const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    recorded.add(gputime::Nanoseconds(kernel->end - kernel->start));
  }
  delete[] reinterpret_cast<std::uint64_t*>(buffer);
}

void print_time(const char* name) {
  for (std::size_t i = 0; i < launches; ++i) peer_launch(name, 1, nullptr);
  GPUTIME_CHECK(cudaDeviceSynchronize());
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  const std::lock_guard lock(recorded_mutex);
  if (recorded.size() != launches) throw std::runtime_error("CUPTI did not record every launch");
  print_figure(name, "cupti", recorded.median().count());
  recorded = {};
}

}  // namespace

int main() {
  return print_figures([] {
    peer_prepare();
    peer_warm_card();
    check(cuptiActivityRegisterCallbacks(lend_buffer, read_buffer));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    print_time("empty");
    for (const char* name : kernel_names) print_time(name);
  });
}
