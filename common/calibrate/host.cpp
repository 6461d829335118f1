#include <unistd.h>

#include <cstring>
#include <gputime/buffer.hpp>
#include <gputime/host_work.hpp>
#include <gputime/stream.hpp>

#include "calibrate.hpp"

namespace calibrate {
namespace {

using namespace gputime::literals;

constexpr Bytes large = 48_MiB;

template <gputime::Memory Where>
Duration allocation_time(int count, Bytes size) {
  const auto once = [&] {
    const gputime::HostTimer timer;
    const gputime::Buffer<char, Where> buffer(size.count());
    return timer.elapsed();
  };
  return sample(count, once).median();
}

void measure_calls(Fields& fields) {
  const gputime::Stream stream;
  const gputime::Event event;
  const auto record = [&] { GPUTIME_CHECK(cudaEventRecord(event, stream)); };
  const auto query = [&] { GPUTIME_CHECK(cudaEventQuery(event)); };
  fields.set_us("host/event_call_us", sample_call(500, record).median());
  fields.set_us("host/other_call_us", sample_call(500, query).median());
}

void measure_memory(Fields& fields) {
  const Duration allocation = allocation_time<gputime::Memory::device>(15, 8_MiB);
  fields.set_us("host/allocation_us", allocation);
  fields.set_rate("host/pinned_allocation_gb_per_s", large,
                  allocation_time<gputime::Memory::pinned>(3, large) - allocation);

  std::vector<char> from(large.count(), 1);
  std::vector<char> to(large.count(), 2);
  const Samples registering = sample(3, [&] {
    const gputime::HostTimer timer;
    GPUTIME_CHECK(cudaHostRegister(from.data(), from.size(), cudaHostRegisterDefault));
    const Duration time = timer.elapsed();
    GPUTIME_CHECK(cudaHostUnregister(from.data()));
    return time;
  });
  fields.set_rate("host/register_gb_per_s", large, registering.median() - allocation);

  char* volatile target = to.data();  // So that the compiler can't drop the copy.
  const Samples copying = sample_call(5, [&] {
    std::memcpy(target, from.data(), from.size());
    gputime::declare_host_work(2 * from.size(), 0);
  });
  fields.set_rate("host/memory_gb_per_s", large * 2, copying.median());
}

}  // namespace

void measure_host(Fields& fields) {
  const long memory_mib = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
  fields.set("host/cores", gputime::host_cores());
  fields.set("host/memory_mib", static_cast<double>(memory_mib));
  measure_calls(fields);
  measure_memory(fields);
}

}  // namespace calibrate
