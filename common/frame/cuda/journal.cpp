#include <algorithm>
#include <frame/journal.hpp>
#include <iterator>
#include <numeric>

namespace frame {

std::vector<Call> Journal::all(Call::Kind kind) const {
  std::vector<Call> found;
  std::copy_if(calls.begin(), calls.end(), std::back_inserter(found),
               [&](const Call& call) { return call.kind == kind; });
  return found;
}

bool Journal::has(Call::Kind kind) const { return !all(kind).empty(); }

std::vector<Call> Journal::copies(cudaMemcpyKind direction) const {
  std::vector<Call> found = all(Call::Kind::copy);
  std::erase_if(found, [&](const Call& copy) {
    return copy.direction != direction || copy.status != cudaSuccess;
  });
  return found;
}

gputime::Samples Journal::kernel_times(unsigned label) const {
  gputime::Samples times;
  for (const KernelRun& run : kernels) {
    if (run.label == label) times.add(run.on_device.length());
  }
  return times;
}

gputime::Samples Journal::copy_times(cudaMemcpyKind direction) const {
  gputime::Samples times;
  for (const Call& copy : copies(direction)) times.add(copy.on_device.length());
  return times;
}

Span Journal::device_work() const {
  Span all_work;
  const auto include = [&](Span span) {
    if (span.length() <= Duration::zero()) return;
    if (all_work.length() == Duration::zero()) all_work = span;
    all_work = {std::min(all_work.start, span.start), std::max(all_work.end, span.end)};
  };
  for (const KernelRun& run : kernels) include(run.on_device);
  for (const Call& call : calls) include(call.on_device);
  return all_work;
}

Span Journal::host_to_host(gputime::Bytes in, gputime::Bytes out) const {
  const Span kernel = kernels.back().on_device;
  Span pass = kernel;
  const std::vector<Call> uploads = copies(cudaMemcpyHostToDevice);
  gputime::Bytes sent;
  for (auto copy = uploads.rbegin(); copy != uploads.rend() && sent < in; ++copy) {
    pass.start = std::min(pass.start, copy->on_device.start);
    sent = sent + copy->bytes;
  }
  gputime::Bytes fetched;
  for (const Call& copy : copies(cudaMemcpyDeviceToHost)) {
    if (copy.on_device.end < kernel.end || fetched >= out) continue;
    pass.end = std::max(pass.end, copy.on_device.end);
    fetched = fetched + copy.bytes;
  }
  return pass;
}

gputime::Samples whole_copy_times(const std::vector<Call>& copies, std::size_t size) {
  gputime::Bytes longest(1);
  for (const Call& copy : copies) longest = std::max(longest, copy.bytes);
  const double pieces = static_cast<double>(size) / static_cast<double>(longest.count());
  gputime::Samples times;
  for (const Call& copy : copies) {
    if (copy.bytes == longest) times.add(pieces * copy.on_device.length());
  }
  return times;
}

Duration typical(const gputime::Samples& times) {
  return times.empty() ? Duration::zero() : times.median();
}

Duration total(const gputime::Samples& times) {
  return std::accumulate(times.begin(), times.end(), Duration::zero());
}

}  // namespace frame
