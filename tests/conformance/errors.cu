// The errors that timing code meets and can recover from: who reports them, and for how long.
#include <cstdint>

#include "bench.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

constexpr std::size_t pebibyte = std::size_t{1} << 50U;

__global__ void mark(int* where) { *where = 1; }

// Adds a case that says what `call` returns, what cudaGetLastError makes of it afterwards, and
// whether reading it there clears it.
void add_call(Suite& suite, const std::string& name, const Call& call) {
  suite.add("error/" + name, [=] {
    bench();
    const cudaError_t returned = call();
    const cudaError_t last = cudaGetLastError();
    std::string seen = name_of(returned);
    if (returned == cudaSuccess && last == cudaSuccess) return seen;
    if (last == cudaSuccess) return seen + ", not kept";
    if (last != returned) seen += ", last error " + name_of(last);
    return seen + (cudaGetLastError() == cudaSuccess ? ", kept until read" : ", sticks");
  });
}

void add_launch(Suite& suite, const std::string& name, dim3 blocks, dim3 threads,
                std::size_t shared_bytes = 0) {
  suite.add("error/launch/" + name, [=] {
    int* marked = bench().device;
    write_settled(marked, 0);
    mark<<<blocks, threads, shared_bytes>>>(marked);
    const std::string last = name_of(cudaGetLastError());
    return last + (read_settled(marked) == 1 ? ", ran" : ", did not run");
  });
}

void fail_a_launch() { mark<<<1, 2048>>>(bench().device); }
std::string failed_or_not(cudaError_t status) {
  return status == cudaSuccess ? "success" : "error";
}

void add_launches(Suite& suite) {
  suite.rule(Basis::toolkit, "a launch beyond the device's limits fails; the error's name varies");
  add_launch(suite, "1025_threads", 1, 1025);
  add_launch(suite, "33_by_32_threads", 1, dim3(33, 32));
  add_launch(suite, "65_threads_deep", 1, dim3(1, 1, 65));
  add_launch(suite, "no_threads", 1, 0);
  add_launch(suite, "no_blocks", 0, 1);
  add_launch(suite, "65536_blocks_high", dim3(1, 65536), 1);
  add_launch(suite, "49KiB_shared", 1, 1, std::size_t{49} << 10U);

  suite.rule(Basis::promised, "a launch at the device's limits runs");
  add_launch(suite, "1024_threads", 1, 1024);
  add_launch(suite, "65536_blocks_wide", 65536, 1);
  add_launch(suite, "48KiB_shared", 1, 1, std::size_t{48} << 10U);

  suite.rule(Basis::promised, "only the last error tells of a failed launch; reading clears it");
  suite.add("error/failed_launch/synchronize_peek_peek_get_get", [] {
    fail_a_launch();
    std::string seen = failed_or_not(cudaDeviceSynchronize());
    for (int i = 0; i < 2; ++i) seen += ", " + failed_or_not(cudaPeekAtLastError());
    for (int i = 0; i < 2; ++i) seen += ", " + failed_or_not(cudaGetLastError());
    return seen;
  });
  suite.add("error/failed_launch/outlives_a_good_launch", [] {
    write_settled(bench().device, 0);
    fail_a_launch();
    store(nullptr, bench().device, 2);
    const std::string last = failed_or_not(cudaGetLastError());
    return last + (read_settled(bench().device) == 2 ? ", good launch ran" : ", nothing ran");
  });
  suite.add("error/failed_launch/between_events", [] {
    const Bench& b = bench();
    float milliseconds = 0;
    must(cudaEventRecord(b.start));
    fail_a_launch();
    must(cudaEventRecord(b.stop));
    must(cudaEventSynchronize(b.stop));
    return name_of(cudaEventElapsedTime(&milliseconds, b.start, b.stop));
  });
  suite.add("error/failed_launch/then_another_error", [] {
    fail_a_launch();
    cudaSetDevice(-1);
    return name_of(cudaGetLastError());
  });
}

void add_memory(Suite& suite) {
  suite.rule(Basis::promised, "asking for more memory than there is fails, and harms nothing");
  add_call(suite, "malloc/1PiB", [] {
    void* memory = nullptr;
    return cudaMalloc(&memory, pebibyte);
  });

  suite.rule(Basis::driver, "a bad pointer or size is refused, and harms nothing");
  add_call(suite, "malloc/negative_size", [] {
    void* memory = nullptr;
    return cudaMalloc(&memory, SIZE_MAX - 3);
  });
  add_call(suite, "malloc/nothing", [] {
    void* memory = nullptr;
    return cudaMalloc(&memory, 0);
  });
  add_call(suite, "malloc/null_result", [] { return cudaMalloc(nullptr, small_size); });
  add_call(suite, "free/twice", [] {
    void* memory = nullptr;
    must(cudaMalloc(&memory, small_size));
    must(cudaFree(memory));
    return cudaFree(memory);
  });
  add_call(suite, "free/inside_an_allocation", [] { return cudaFree(bench().device + 1); });
  add_call(suite, "free/pageable", [] { return cudaFree(bench().pageable); });
  add_call(suite, "free_host/pageable", [] { return cudaFreeHost(bench().pageable); });
  add_call(suite, "free_host/null", [] { return cudaFreeHost(nullptr); });
  add_call(suite, "memcpy/past_the_end", [] {
    return cudaMemcpy(bench().device + 1, bench().pageable, large_size, cudaMemcpyHostToDevice);
  });
  add_call(suite, "memcpy/null_destination", [] {
    return cudaMemcpy(nullptr, bench().pageable, small_size, cudaMemcpyHostToDevice);
  });
  add_call(suite, "memcpy/unknown_kind", [] {
    const auto no_such_kind = static_cast<cudaMemcpyKind>(7);
    return cudaMemcpy(bench().device, bench().pinned, small_size, no_such_kind);
  });
  add_call(suite, "memset/past_the_end",
           [] { return cudaMemset(bench().device + 1, 0, large_size); });
  add_call(suite, "memset/pageable", [] { return cudaMemset(bench().pageable, 0, small_size); });
  add_call(suite, "device_pointer/pageable", [] {
    void* mapped = nullptr;
    return cudaHostGetDevicePointer(&mapped, bench().pageable, 0);
  });

  suite.rule(Basis::promised, "memory is registered once, and unregistered once");
  add_call(suite, "register/twice", [] {
    return cudaHostRegister(bench().registered, large_size, cudaHostRegisterDefault);
  });
  add_call(suite, "unregister/pageable", [] { return cudaHostUnregister(bench().pageable); });
}

void add_handles(Suite& suite) {
  suite.rule(Basis::promised, "a device that does not exist is refused");
  add_call(suite, "set_device/past_the_last", [] {
    int count = 0;
    must(cudaGetDeviceCount(&count));
    return cudaSetDevice(count);
  });
  add_call(suite, "properties/negative_device", [] {
    cudaDeviceProp properties{};
    return cudaGetDeviceProperties(&properties, -1);
  });

  suite.rule(Basis::driver, "a null handle or an unknown flag is refused");
  add_call(suite, "event_record/null", [] { return cudaEventRecord(nullptr); });
  add_call(suite, "event_synchronize/null", [] { return cudaEventSynchronize(nullptr); });
  add_call(suite, "stream_destroy/legacy", [] { return cudaStreamDestroy(nullptr); });
  add_call(suite, "elapsed/null_result",
           [] { return cudaEventElapsedTime(nullptr, bench().start, bench().stop); });
  add_call(suite, "event_create/unknown_flag", [] {
    cudaEvent_t event = nullptr;
    return cudaEventCreateWithFlags(&event, 0x4000);
  });
  add_call(suite, "stream_create/unknown_flag", [] {
    cudaStream_t stream = nullptr;
    return cudaStreamCreateWithFlags(&stream, 0x4000);
  });

  suite.rule(Basis::driver, "cudaErrorNotReady is an answer, and need not become the last error");
  const auto add_pending = [&](const std::string& name, const Call& ask) {
    add_call(suite, "not_ready/" + name, [=] {
      must(cudaEventRecord(bench().start));
      keep_busy(nullptr);
      must(cudaEventRecord(bench().stop));
      return ask();
    });
  };
  add_pending("event_query", [] { return cudaEventQuery(bench().stop); });
  add_pending("stream_query", [] { return cudaStreamQuery(nullptr); });
  add_pending("elapsed", [] {
    float milliseconds = 0;
    return cudaEventElapsedTime(&milliseconds, bench().start, bench().stop);
  });
}

}  // namespace

void add_errors(Suite& suite) {
  add_launches(suite);
  add_memory(suite);
  add_handles(suite);
}

}  // namespace conformance
