#include "overlap.hpp"

#include <algorithm>
#include <frame/check.hpp>
#include <gputime/device.hpp>
#include <string_view>

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::say;
using Kind = Call::Kind;

namespace {

Duration shared_time(const Spans& a, const Spans& b) {
  Spans both = a;
  both.insert(both.end(), b.begin(), b.end());
  return std::max(busy_time(a) + busy_time(b) - busy_time(both), Duration::zero());
}

/// Whether the device had the whole pass before its first copy could end, and still did one thing
/// at a time. No delay does that to a pipeline.
bool never_side_by_side(const Pass& pass, Duration step) {
  Spans all = spans_of(pass.copies());
  all.insert(all.end(), pass.kernels.begin(), pass.kernels.end());
  const Duration queueing = pass.out.back().on_host.end - pass.in.front().on_host.start;
  return queueing < step && sum_of(all) - busy_time(all) < step / 100;
}

/// The calls that the host made between queueing the pass's first copy and its last.
std::vector<Call> calls_within(const Journal& journal, const Pass& pass) {
  std::vector<Call> calls = journal.calls;
  std::erase_if(calls, [&](const Call& call) {
    return call.on_host.start < pass.in.front().on_host.start ||
           call.on_host.start > pass.out.back().on_host.start;
  });
  return calls;
}

/// What stalls a pipeline of real size by the runtime's own rules, even where this one got by.
std::optional<Miss> find_stall(const std::vector<Call>& calls, const Pass& pass,
                               const std::string& evidence) {
  for (const Call& copy : pass.copies()) {
    if (copy.pinned) continue;
    return Miss{"pageable_copy",
                say(evidence, ". The host spent ", copy.on_host.length(), " in a ", copy.name,
                    " of ", copy.bytes, " that the driver had to stage")};
  }
  for (const Call& call : calls) {
    const bool frees = call.kind == Kind::free || call.kind == Kind::unpin;
    const bool waits = std::string_view(call.name) == "cudaDeviceSynchronize" ||
                       (call.kind == Kind::copy && !call.async);
    if (!frees && !waits) continue;
    return Miss{frees ? "freed_in_loop" : "waited_in_loop",
                say(evidence, ". With chunks still to queue, the host spent ",
                    call.on_host.length(), " in ", call.name)};
  }
  for (const Call& call : calls) {
    if (call.kind != Kind::allocate && call.kind != Kind::pin) continue;
    return Miss{"set_up_timed", say("in the middle of the pipeline, the host spent ",
                                    call.on_host.length(), " in ", call.name)};
  }
  return std::nullopt;
}

}  // namespace

// Planted copies don't queue for a copy engine, so streams that began together would stay in step,
// and copy only while all others copy. A shorter first copy puts its stream a step ahead, as the
// engine would. Memory is slow to get and to free, so that timing either of them shows.
frame::Plant pipeline_plant(Duration step, const Extent& extent, int round) {
  const std::size_t slow_chunk = static_cast<std::size_t>(round + 1) % extent.pieces;
  const auto copy_time = [=, fetched = std::size_t{0}](const Call& copy,
                                                       const std::vector<Call>&) mutable {
    const Duration usual = step * chunks_in(copy, extent);
    if (copy.direction == cudaMemcpyHostToDevice) {
      const auto offset = reinterpret_cast<std::uintptr_t>(copy.from) -
                          reinterpret_cast<std::uintptr_t>(extent.first_chunk);
      return offset < extent.in.count() / extent.pieces ? usual : 2 * usual;
    }
    const std::size_t chunk = fetched * extent.pieces / extent.out.count() % extent.pieces;
    fetched += copy.bytes.count();
    return chunk == slow_chunk ? 3 * usual : usual;
  };
  const auto host_time = [=](const Call& call, const std::vector<Call>&) {
    return manages_memory(call) ? step : Duration::zero();
  };
  return {
      .kernel = [=](unsigned, unsigned) { return 2 * step; }, .copy = copy_time, .host = host_time};
}

bool manages_memory(const Call& call) {
  return call.kind == Kind::allocate || call.kind == Kind::free || call.kind == Kind::pin ||
         call.kind == Kind::unpin;
}

std::optional<Miss> find_serialisation(const Journal& journal, const Pass& pass, Duration step) {
  const Duration in = shared_time(spans_of(pass.in), pass.kernels);
  const Duration out = shared_time(spans_of(pass.out), pass.kernels);
  // Rounded, so that the last bits of two sums don't pass for an overlap.
  const auto rounded = [](Duration time) { return round<std::chrono::microseconds>(time); };
  const std::string evidence =
      say("kernels ran for ", busy_time(pass.kernels), ", beside a copy in for ", rounded(in),
          " and beside a copy out for ", rounded(out));
  const std::vector<Call> calls = calls_within(journal, pass);
  if (std::min(in, out) >= step / 2) {
    return find_stall(calls, pass,
                      "your chunks overlap only in part, or only while they are small");
  }
  if (auto miss = find_stall(calls, pass, evidence)) return miss;

  // A host that is held up for a step can close the gap between the streams, or widen it too far.
  const Duration delay_needed = step / 2;
  for (const Call& call : calls) {
    if (call.kind != Kind::wait && call.kind != Kind::query && call.kind != Kind::sleep) continue;
    if (call.on_host.length() < step / 2) continue;
    return Miss{"waited_in_loop",
                say(evidence, ". With chunks still to queue, the host spent ",
                    call.on_host.length(), " in ", call.name),
                delay_needed};
  }
  const std::vector<Call> copies = pass.copies();
  const bool one_stream = std::all_of(copies.begin(), copies.end(), [&](const Call& copy) {
    return copy.stream == copies.front().stream;
  });
  return Miss{one_stream ? "one_stream" : "streams_took_turns",
              evidence + (one_stream ? ". All copies were in one stream"
                                     : ". The host waited for nothing as it queued them"),
              never_side_by_side(pass, step) ? Duration::max() : delay_needed};
}

void skip_unless_streams_overlap() {
  if (gputime::current_device_facts().copy_engines == 0) {
    frame::skip("this device has no copy engine, so it can't copy while it computes");
  }
  const Job job(draw_orders(4));
  for (const Duration step : {500us, 2000us, 8000us, 32000us}) {
    const Journal journal =
        frame::watch(pipeline_plant(step, extent_of(job), 0), [&] { job.queue_all(); });
    if (!find_serialisation(journal, passes_in(journal, extent_of(job)).front(), step)) return;
  }
  frame::skip(
      "even the check's own pipeline doesn't overlap here: the device, a profiler or "
      "CUDA_LAUNCH_BLOCKING makes streams take turns");
}
