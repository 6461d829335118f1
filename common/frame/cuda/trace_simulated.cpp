// The simulator keeps its own record.
#include <optional>
#include <sim/record.hpp>

#include "trace_source.hpp"

namespace frame {
namespace {

std::optional<TraceSpan::Kind> kind_of(const sim::Span& span) {
  using Kind = TraceSpan::Kind;
  switch (span.kind) {
    case sim::SpanKind::kernel:
      return Kind::kernel;
    case sim::SpanKind::copy_to_device:
    case sim::SpanKind::copy_to_host:
    case sim::SpanKind::copy_on_device:
    case sim::SpanKind::memset:
      return Kind::copy;
    case sim::SpanKind::host_call:
    case sim::SpanKind::host_work:
      return kind_of_call(span.name);
    case sim::SpanKind::sleep:
      return Kind::sleep;
    default:
      return std::nullopt;
  }
}

std::string start() {
  sim::start_recording();
  return "";
}

std::vector<TraceSpan> collect() {
  std::vector<TraceSpan> spans;
  for (const sim::Span& span : sim::recorded()) {
    const auto kind = kind_of(span);
    if (!kind) continue;
    const std::string host = span.worker < 0 ? "host" : "worker " + std::to_string(span.worker);
    spans.push_back({*kind, span.device < 0 ? host : stream_lane(span.device, span.stream),
                     span.name, std::chrono::nanoseconds(span.start),
                     std::chrono::nanoseconds(span.end)});
  }
  sim::start_recording();
  return spans;
}

}  // namespace

TraceSource back_end_trace_source() { return {start, collect}; }

}  // namespace frame
