#include "cupti.hpp"

#include <cuda_runtime.h>
#include <cupti.h>
#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "trace_source.hpp"

namespace frame {
namespace {

using Kind = TraceSpan::Kind;

constexpr std::size_t buffer_size = 4U << 20U;
constexpr std::size_t most_spans = 1'000'000;

void* library_handle = nullptr;
#define CUPTI(function) reinterpret_cast<decltype(&(function))>(dlsym(library_handle, #function))

// CUPTI delivers records on a thread of its own.
std::mutex mutex;
std::vector<TraceSpan> spans;
std::map<std::uint32_t, unsigned> stream_numbers;
std::map<std::uint32_t, std::size_t> thread_numbers;
// In whole nanoseconds, because a double can't hold those since 1970.
std::chrono::nanoseconds clock_offset{};

/// "add" for the symbol of `void (anonymous namespace)::add(int const*)`.
std::string plain_name(const char* symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), &std::free);
  std::string name = demangled ? demangled.get() : symbol;
  name = name.substr(0, name.rfind('('));
  name = name.substr(0, name.find('<'));
  return name.substr(name.find_last_of(": ") + 1);
}

template <class Record>
void add(const Record& record, Kind kind, std::string lane, std::string name) {
  if (spans.size() == most_spans) return;
  const auto at = [](std::uint64_t time) { return std::chrono::nanoseconds(time) - clock_offset; };
  spans.push_back({kind, std::move(lane), std::move(name), at(record.start), at(record.end)});
}

template <class Record>
void add_device_work(const Record& record, Kind kind, std::string name) {
  const auto next = static_cast<unsigned>(stream_numbers.size());
  const unsigned stream = stream_numbers.try_emplace(record.streamId, next).first->second;
  add(record, kind, stream_lane(record.deviceId, stream), std::move(name));
}

void add_call(const CUpti_ActivityAPI& call) {
  const char* versioned = "";
  CUPTI(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid, &versioned);
  std::string name = versioned;
  name = name.substr(0, name.rfind("_v"));
  const std::size_t thread =
      thread_numbers.try_emplace(call.threadId, thread_numbers.size()).first->second;
  add(call, kind_of_call(name), thread == 0 ? "host" : "worker " + std::to_string(thread - 1),
      name);
}

// Newer toolkits only append fields to these records, so CUDA 12's serve for all.
void add_record(const CUpti_Activity* record) {
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    add_device_work(kernel, Kind::kernel, plain_name(kernel.name));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
    add_device_work(copy, Kind::copy, "copy of " + to_string(gputime::Bytes(copy.bytes)));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    add_device_work(*reinterpret_cast<const CUpti_ActivityMemset4*>(record), Kind::copy, "memset");
  } else if (record->kind == CUPTI_ACTIVITY_KIND_RUNTIME) {
    add_call(*reinterpret_cast<const CUpti_ActivityAPI*>(record));
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = new std::uint8_t[buffer_size];
  *size = buffer_size;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::scoped_lock lock(mutex);
  const auto next_record = CUPTI(cuptiActivityGetNextRecord);
  for (CUpti_Activity* record = nullptr; next_record(buffer, used, &record) == CUPTI_SUCCESS;) {
    add_record(record);
  }
  delete[] buffer;
}

}  // namespace

std::string start_cupti(const char* library) {
  library_handle = dlopen(library, RTLD_NOW);
  if (library_handle == nullptr) return std::string("CUPTI can't trace the device: ") + dlerror();

  CUptiResult result = CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer);
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME}) {
    if (result == CUPTI_SUCCESS) result = CUPTI(cuptiActivityEnable)(kind);
  }
  if (result != CUPTI_SUCCESS) {
    const char* reason = "";
    CUPTI(cuptiGetResultString)(result, &reason);
    library_handle = nullptr;
    return std::string("CUPTI can't trace the device: ") + reason;
  }

  std::uint64_t cupti_now = 0;
  CUPTI(cuptiGetTimestamp)(&cupti_now);
  clock_offset =
      std::chrono::nanoseconds(cupti_now) - std::chrono::steady_clock::now().time_since_epoch();
  // The first stream and thread seen get the number 0: let those be the default stream and this
  // one.
  void* scratch = nullptr;
  cudaMalloc(&scratch, 1);
  cudaMemset(scratch, 0, 1);
  cudaFree(scratch);
  collect_from_cupti();
  return "";
}

std::vector<TraceSpan> collect_from_cupti() {
  if (library_handle == nullptr) return {};
  cudaDeviceSynchronize();
  CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::scoped_lock lock(mutex);
  return std::exchange(spans, {});
}

}  // namespace frame
