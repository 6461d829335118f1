// What lasts as long as the context: its flags, and the errors that end it. Within a process these
// cases build on one another.
#include <ctime>

#include "bench.hpp"
#include "suite.hpp"

namespace conformance {
namespace {

// Several ticks of even a coarse CPU-time clock.
constexpr std::chrono::milliseconds long_wait{100};

__global__ void trap_if(bool really) {
  if (really) __trap();
}

std::string schedule() {
  unsigned flags = 0;
  must(cudaGetDeviceFlags(&flags));
  switch (flags & cudaDeviceScheduleMask) {
    case cudaDeviceScheduleAuto:
      return "auto";
    case cudaDeviceScheduleSpin:
      return "spin";
    case cudaDeviceScheduleBlockingSync:
      return "blocking";
    default:
      return "other";
  }
}

std::string set_schedule(unsigned flags) {
  const std::string status = name_of(cudaSetDeviceFlags(flags));
  return status + ", " + schedule();
}

std::string cpu_during(const Call& wait) {
  keep_busy(bench().legacy, long_wait);
  const std::clock_t start = std::clock();
  must(wait());
  const std::chrono::duration<double> used(static_cast<double>(std::clock() - start) /
                                           CLOCKS_PER_SEC);
  return used > long_wait / 2 ? "CPU busy" : "CPU idle";
}

std::string cpu_during_event_wait(unsigned flags) {
  cudaEvent_t event = make_event(flags);
  return cpu_during([&] {
    must(cudaEventRecord(event));
    must(cudaEventSynchronize(event));
    return cudaEventDestroy(event);
  });
}

void add_flags(Suite& suite) {
  const Call device_wait = [] { return cudaDeviceSynchronize(); };

  suite.new_process();
  suite.rule(Basis::promised, "the device's flags say whether a waiting thread spins or sleeps");
  suite.add("flags/at_the_start", schedule);
  suite.add("flags/set_blocking", [] { return set_schedule(cudaDeviceScheduleBlockingSync); });
  suite.add("flags/blocking/device_synchronize", [=] { return cpu_during(device_wait); });
  suite.add("flags/blocking/stream_synchronize",
            [] { return cpu_during([] { return cudaStreamSynchronize(nullptr); }); });

  suite.rule(Basis::driver, "the flags may reach the waits of copies and of plain events too");
  suite.add("flags/blocking/memcpy", [] {
    return cpu_during([] {
      return cudaMemcpy(bench().pageable, bench().device, small_size, cudaMemcpyDeviceToHost);
    });
  });
  suite.add("flags/blocking/default_event", [] { return cpu_during_event_wait(cudaEventDefault); });

  suite.rule(Basis::promised, "new flags replace the old, and an event can choose for itself");
  suite.add("flags/set_spin_while_in_use", [] { return set_schedule(cudaDeviceScheduleSpin); });
  suite.add("flags/spin/device_synchronize", [=] { return cpu_during(device_wait); });
  suite.add("flags/spin/blocking_event",
            [] { return cpu_during_event_wait(cudaEventBlockingSync); });
  suite.add("flags/set_two_schedules",
            [] { return set_schedule(cudaDeviceScheduleSpin | cudaDeviceScheduleBlockingSync); });

  suite.rule(Basis::promised, "cudaDeviceReset frees everything, and the device works again");
  suite.add("reset/old_and_new_memory", [] {
    int* old_memory = bench().device;
    must(cudaDeviceReset());
    cudaPointerAttributes attributes{};
    must(cudaPointerGetAttributes(&attributes, old_memory));
    int* memory = nullptr;
    must(cudaMalloc(&memory, small_size));
    store(nullptr, memory, 1);
    return std::string(attributes.type == cudaMemoryTypeUnregistered ? "gone" : "kept") +
           (read_settled(memory) == 1 ? ", works" : ", broken");
  });
  suite.rule(Basis::toolkit, "cudaDeviceReset may put the flags back");
  suite.add("reset/flags", schedule);
}

// `fault` queues a kernel that fails while it runs.
void add_fault(Suite& suite, const std::string& name, const std::function<void()>& fault) {
  const auto add = [&](const std::string& step, const Call& call) {
    suite.add("fault/" + name + "/" + step, [=] { return name_of(call()); });
  };

  suite.new_process();
  suite.rule(Basis::promised, "a fault in a kernel is reported by a later call, and by all after");
  add("launch", [=] {
    bench();
    fault();
    return cudaGetLastError();
  });
  add("synchronize", [] { return cudaDeviceSynchronize(); });
  add("synchronize_again", [] { return cudaDeviceSynchronize(); });
  add("other_stream", [] { return cudaStreamSynchronize(bench().non_blocking); });
  add("event_record", [] { return cudaEventRecord(bench().stop); });
  add("memcpy", [] {
    return cudaMemcpy(bench().pinned, bench().device, small_size, cudaMemcpyDeviceToHost);
  });
  add("malloc", [] {
    void* memory = nullptr;
    return cudaMalloc(&memory, small_size);
  });
  add("next_launch", [] {
    store(nullptr, bench().device, 0);
    return cudaGetLastError();
  });
  suite.rule(Basis::toolkit, "reading the last error does not mend the context, but may clear it");
  add("last_error_read_twice", [] {
    cudaDeviceSynchronize();
    cudaGetLastError();
    return cudaGetLastError();
  });
}

}  // namespace

void add_context(Suite& suite) {
  add_flags(suite);
  add_fault(suite, "null_pointer", [] {
    keep_busy(nullptr);
    store(nullptr, nullptr, 0);
  });
  add_fault(suite, "trap", [] {
    trap_if<<<1, 1>>>(false);  // A first launch might wait, and so meet its own fault.
    keep_busy(nullptr);
    trap_if<<<1, 1>>>(true);
  });
}

}  // namespace conformance
