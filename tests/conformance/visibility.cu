// When a result can be read, and when an input is read.
#include <cstdint>
#include <gputime/device_code.cuh>

#include "bench.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

constexpr int old_value = 11;
constexpr int new_value = 22;

std::string age_of(int value) {
  if (value == old_value) return "stale";
  return value == new_value ? "fresh" : "neither";
}

// Volatile, because the device changes this memory behind the compiler's back.
std::string age_at(const volatile int* where) { return age_of(*where); }

// What the host reads at `where` straight after `queue`, and again after waiting for `stream`.
std::string before_and_after(int* where, cudaStream_t stream, const std::function<void()>& queue) {
  write_settled(bench().device, old_value);
  *where = old_value;
  queue();
  const std::string before = age_at(where);
  must(cudaStreamSynchronize(stream));
  return before + ", then " + age_at(where);
}

std::string async_copy_back(int* to) {
  const Bench& b = bench();
  return before_and_after(to, b.non_blocking, [&] {
    keep_busy(b.non_blocking);
    store(b.non_blocking, b.device, new_value);
    must(cudaMemcpyAsync(to, b.device, small_size, cudaMemcpyDeviceToHost, b.non_blocking));
  });
}

std::string blocking_copy_back(cudaStream_t writer) {
  const Bench& b = bench();
  write_settled(b.device, old_value);
  keep_busy(writer);
  store(writer, b.device, new_value);
  must(cudaMemcpy(b.pageable, b.device, small_size, cudaMemcpyDeviceToHost));
  return age_at(b.pageable);
}

std::string source_changed_after_the_call(int* from, std::size_t size) {
  const Bench& b = bench();
  *from = old_value;
  keep_busy(b.non_blocking);
  must(cudaMemcpyAsync(b.device, from, size, cudaMemcpyHostToDevice, b.non_blocking));
  *from = new_value;
  return read_settled(b.device) == old_value ? "read at the call" : "read later";
}

__global__ void spin_then_write(std::uint64_t nanoseconds, volatile int* where, int value) {
  gputime::spin_for(nanoseconds);
  *where = value;
}

__global__ void await_host(const volatile unsigned* flag, std::uint64_t patience, int* saw_it) {
  *saw_it = gputime::wait_for_flag(flag, 1, patience) ? 1 : 0;
}

constexpr std::uint64_t busy_nanoseconds = std::chrono::nanoseconds(busy_time).count();

std::string flag_is_seen(bool set) {
  const Bench& b = bench();
  auto* flag = reinterpret_cast<volatile unsigned*>(b.pinned);
  *flag = 1;
  await_host<<<1, 1>>>(flag, 0, b.device);
  must(cudaDeviceSynchronize());
  *flag = 0;
  await_host<<<1, 1, 0, b.non_blocking>>>(flag, busy_nanoseconds, b.device);
  keep_busy(b.other_non_blocking, busy_time / 10);
  must(cudaStreamSynchronize(b.other_non_blocking));
  if (set) *flag = 1;
  return read_settled(b.device) == 1 ? "seen" : "gave up";
}

void add_results(Suite& suite) {
  suite.rule(Basis::promised, "a queued result reaches the host only when its stream gets there");
  suite.add("visible/async_copy_to_pinned", [] { return async_copy_back(bench().pinned); });
  suite.add("visible/async_copy_to_registered", [] { return async_copy_back(bench().registered); });
  suite.add("visible/queued_kernel_writes_pinned", [] {
    const Bench& b = bench();
    return before_and_after(b.pinned, b.legacy, [&] {
      keep_busy(b.legacy);
      store(b.legacy, b.pinned, new_value);
    });
  });
  suite.add("visible/running_kernel_writes_pinned_at_its_end", [] {
    const Bench& b = bench();
    spin_then_write<<<1, 1>>>(0, b.device, 0);
    return before_and_after(b.pinned, b.non_blocking, [&] {
      spin_then_write<<<1, 1, 0, b.non_blocking>>>(busy_nanoseconds, b.pinned, new_value);
      keep_busy(b.other_non_blocking, busy_time / 10);
      must(cudaStreamSynchronize(b.other_non_blocking));
    });
  });
  suite.add("visible/host_function", [] {
    const Bench& b = bench();
    return before_and_after(b.pageable, b.non_blocking, [&] {
      keep_busy(b.non_blocking);
      const cudaHostFn_t write = [](void* where) { *static_cast<int*>(where) = new_value; };
      must(cudaLaunchHostFunc(b.non_blocking, write, b.pageable));
    });
  });
  suite.add("visible/in_time_without_any_call", [] {
    const Bench& b = bench();
    return before_and_after(b.pinned, b.legacy, [&] {
      store(b.legacy, b.pinned, new_value);
      const auto end = std::chrono::steady_clock::now() + busy_time;
      while (std::chrono::steady_clock::now() < end) {
      }
    });
  });

  suite.rule(Basis::promised, "cudaMemcpy sees the work of blocking streams, and of no others");
  suite.add("visible/memcpy_after_legacy", [] { return blocking_copy_back(bench().legacy); });
  suite.add("visible/memcpy_after_blocking", [] { return blocking_copy_back(bench().blocking); });
  suite.add("visible/memcpy_after_non_blocking",
            [] { return blocking_copy_back(bench().non_blocking); });

  suite.rule(Basis::driver, "cudaMemcpyAsync to pageable memory may finish before it returns");
  suite.add("visible/async_copy_to_pageable", [] { return async_copy_back(bench().pageable); });
}

void add_inputs(Suite& suite) {
  suite.rule(Basis::driver,
             "pageable memory is staged at the call; pinned memory is read in place");
  suite.add("input/pageable/4KiB",
            [] { return source_changed_after_the_call(bench().pageable, small_size); });
  suite.add("input/pageable/8MiB",
            [] { return source_changed_after_the_call(bench().pageable, large_size); });
  suite.add("input/pinned/4KiB",
            [] { return source_changed_after_the_call(bench().pinned, small_size); });
  suite.add("input/pinned/8MiB",
            [] { return source_changed_after_the_call(bench().pinned, large_size); });

  suite.rule(Basis::promised, "a running kernel sees what the host writes to mapped memory");
  suite.add("input/flag_set_while_running", [] { return flag_is_seen(true); });
  suite.add("input/flag_never_set", [] { return flag_is_seen(false); });
}

std::string kind_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  must(cudaPointerGetAttributes(&attributes, pointer));
  if (attributes.type == cudaMemoryTypeDevice) return "device";
  if (attributes.type == cudaMemoryTypeHost) return "host";
  return attributes.type == cudaMemoryTypeUnregistered ? "unregistered" : "other";
}

}  // namespace

void add_visibility(Suite& suite) {
  add_results(suite);
  add_inputs(suite);

  suite.rule(Basis::promised, "cudaPointerGetAttributes knows any address inside an allocation");
  const Named<int*> memories[] = {{"device", &Bench::device},
                                  {"pinned", &Bench::pinned},
                                  {"registered", &Bench::registered},
                                  {"pageable", &Bench::pageable}};
  for (const Named<int*>& memory : memories) {
    suite.add("pointer/" + memory.name, [=] { return kind_of(memory.get() + 1); });
  }
}

}  // namespace conformance
