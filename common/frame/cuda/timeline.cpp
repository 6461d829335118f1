#include "timeline.hpp"

#include <algorithm>
#include <map>

namespace frame {
namespace {

using Drawn = TraceSpan::Kind;

// CUPTI and the journal put the device's times on the host's scale separately.
constexpr Duration clock_slack = std::chrono::microseconds(10);

std::string host_lane(const Journal& journal, int thread) {
  const bool several = std::any_of(journal.calls.begin(), journal.calls.end(),
                                   [](const Call& call) { return call.thread > 0; });
  return several ? "host thread " + std::to_string(thread) : "host";
}

std::vector<TraceSpan> host_spans(const Journal& journal) {
  std::vector<TraceSpan> spans;
  std::map<int, std::string> lanes;
  for (const Call& call : journal.calls) {
    const bool waits = call.kind == Call::Kind::wait || call.kind == Call::Kind::query ||
                       (call.kind == Call::Kind::copy && !call.captured);
    const Drawn kind = call.kind == Call::Kind::sleep ? Drawn::sleep
                       : waits                        ? Drawn::wait
                                                      : Drawn::call;
    if (!lanes.contains(call.thread)) lanes[call.thread] = host_lane(journal, call.thread);
    const bool reads =
        call.kind == Call::Kind::read_clock || call.kind == Call::Kind::read_cpu_clock;
    spans.push_back({kind, lanes[call.thread], reads ? "clock" : call.name, call.on_host.start,
                     call.on_host.end});
  }
  return spans;
}

/// The trial's kernels and copies. To the student a planted delay is part of the copy after it.
std::vector<TraceSpan> device_spans(const Journal& journal, std::vector<TraceSpan> traced) {
  const Duration end = std::max(journal.function.end, journal.device_work().end);
  std::erase_if(traced, [&](const TraceSpan& span) {
    return span.kind < Drawn::copy || span.start < journal.function.start - clock_slack ||
           span.start > end;
  });
  std::sort(traced.begin(), traced.end(), [](const TraceSpan& a, const TraceSpan& b) {
    return std::tie(a.lane, a.start) < std::tie(b.lane, b.start);
  });
  const auto is_stamp = [](const TraceSpan& span) {
    return span.name.ends_with("stamp_then_spin");
  };
  for (std::size_t i = 1; i < traced.size(); ++i) {
    const TraceSpan& before = traced[i - 1];
    if (is_stamp(before) && traced[i].kind == Drawn::copy && before.lane == traced[i].lane) {
      traced[i].start = before.start;
    }
  }
  std::erase_if(traced, is_stamp);
  return traced;
}

/// Readings are taken to be starts and stops in turn. If they can't be, as in a polling loop, one
/// window reaches from the first to the last.
std::vector<TraceSpan> clock_windows(const Journal& journal, Call::Kind clock, int thread,
                                     const std::string& lane) {
  std::vector<Duration> readings;
  bool in_pairs = true;
  for (const Call& call : journal.all(clock)) {
    if (call.thread != thread) continue;
    readings.push_back(call.on_host.start);
    if (call.repeats > 0) readings.push_back(call.on_host.end);
    in_pairs = in_pairs && call.repeats < 2;
  }
  if (readings.size() < 2) return {};
  if (!in_pairs || readings.size() % 2 != 0) {
    return {{Drawn::window, lane, "first to last reading", readings.front(), readings.back()}};
  }
  std::vector<TraceSpan> windows;
  for (std::size_t i = 0; i < readings.size(); i += 2) {
    windows.push_back({Drawn::window, lane, "between two readings", readings[i], readings[i + 1]});
  }
  return windows;
}

}  // namespace

std::vector<TraceSpan> timeline_of(const Journal& journal, const std::vector<TraceSpan>& traced) {
  std::vector<TraceSpan> spans = host_spans(journal);
  const auto append = [&](const std::vector<TraceSpan>& more) {
    spans.insert(spans.end(), more.begin(), more.end());
  };
  append(device_spans(journal, traced));

  int threads = 0;
  for (const Call& call : journal.calls) threads = std::max(threads, call.thread + 1);
  for (int thread = 0; thread < threads; ++thread) {
    const std::string number = threads > 1 ? ' ' + std::to_string(thread) : "";
    append(clock_windows(journal, Call::Kind::read_clock, thread, "your clock" + number));
    append(clock_windows(journal, Call::Kind::read_cpu_clock, thread, "your CPU clock" + number));
  }
  for (const Call& call : journal.all(Call::Kind::elapsed_time)) {
    if (!call.first_event_at) continue;
    const Duration other_end = *call.first_event_at + call.elapsed;
    spans.push_back({Drawn::window, "your events", "between two events",
                     std::min(*call.first_event_at, other_end),
                     std::max(*call.first_event_at, other_end)});
  }
  return spans;
}

}  // namespace frame
