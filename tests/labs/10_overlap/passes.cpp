#include "passes.hpp"

#include <algorithm>
#include <frame/check.hpp>

using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::KernelRun;
using frame::Span;

namespace {

/// Takes from the end of `all` as many as add up to `amount`, or none if all of them fall short.
template <class T, class AmountOf>
std::vector<T> take_last(std::vector<T>& all, std::size_t amount, AmountOf amount_of) {
  std::size_t sum = 0;
  auto first = all.end();
  while (first != all.begin() && sum < amount) sum += amount_of(*--first);
  if (sum < amount) return {};
  std::vector<T> taken(first, all.end());
  all.erase(first, all.end());
  return taken;
}

}  // namespace

Extent extent_of(const Job& job) {
  const gputime::Bytes bytes = gputime::bytes_of<Item>(job.size());
  return {bytes, job.size(), bytes, job.chunks().front().host_in, job.chunks().size()};
}

Extent extent_of(const Clip& clip) {
  const std::size_t results = clip.frames() * clip.small_size();
  return {gputime::bytes_of<Item>(2 * results), results, gputime::bytes_of<Item>(results),
          clip.frame(0), clip.frames()};
}

// Whole blocks, for a clip too, so that a launch's threads say how much it computed.
Orders draw_orders(std::size_t pieces) {
  const std::size_t blocks = 2 * frame::random().between<std::size_t>(1, 3);
  return {pieces * blocks * threads_per_block, pieces, frame::random()()};
}

std::vector<Call> Pass::copies() const {
  std::vector<Call> all = in;
  all.insert(all.end(), out.begin(), out.end());
  return all;
}

std::vector<Pass> passes_in(const Journal& journal, const Extent& extent) {
  // Enough to find the timed pass among others, and few enough to judge within the time limit.
  constexpr std::size_t most_passes = 16;
  std::vector<Call> in = journal.copies(cudaMemcpyHostToDevice);
  std::vector<Call> out = journal.copies(cudaMemcpyDeviceToHost);
  std::vector<KernelRun> kernels = journal.kernels;
  const auto bytes = [](const Call& copy) { return copy.bytes.count(); };
  const auto threads = [](const KernelRun& run) {
    return std::size_t{run.blocks} * run.threads_per_block;
  };
  std::vector<Pass> passes;
  do {
    Pass& pass = passes.emplace_back();
    pass.in = take_last(in, extent.in.count(), bytes);
    pass.out = take_last(out, extent.out.count(), bytes);
    for (const KernelRun& run : take_last(kernels, extent.threads, threads)) {
      pass.kernels.push_back(run.on_device);
    }
  } while (passes.size() < most_passes && passes.back().complete());
  return passes;
}

Spans spans_of(const std::vector<Call>& copies) {
  Spans spans;
  for (const Call& copy : copies) spans.push_back(copy.on_device);
  return spans;
}

Duration sum_of(const Spans& spans) {
  Duration sum{};
  for (const Span span : spans) sum += span.length();
  return sum;
}

Duration busy_time(Spans spans) {
  std::sort(spans.begin(), spans.end(), [](Span a, Span b) { return a.start < b.start; });
  Duration busy{};
  Duration counted_to = Duration::min();
  for (const Span span : spans) {
    if (span.end <= counted_to) continue;
    busy += span.end - std::max(span.start, counted_to);
    counted_to = span.end;
  }
  return busy;
}

double chunks_in(const Call& copy, const Extent& extent) {
  const gputime::Bytes all = copy.direction == cudaMemcpyHostToDevice ? extent.in : extent.out;
  return static_cast<double>(copy.bytes.count() * extent.pieces) / static_cast<double>(all.count());
}
