#include "recorder.hpp"

#include "host.hpp"

namespace sim {
namespace {

constexpr std::size_t most_spans = 1'000'000;
constexpr std::size_t polls_kept = 16;

std::vector<Span>* spans = nullptr;
std::size_t polls_in_a_row = 0;

void add(Span span, bool is_poll) {
  polls_in_a_row = is_poll ? polls_in_a_row + 1 : 0;
  if (polls_in_a_row > polls_kept) spans->erase(spans->end() - polls_kept / 2);
  spans->push_back(std::move(span));
}

bool recording() { return spans != nullptr && spans->size() < most_spans; }

}  // namespace

void start_recording() {
  if (spans == nullptr) spans = new std::vector<Span>;
  spans->clear();
  polls_in_a_row = 0;
}

std::vector<Span> recorded() { return spans == nullptr ? std::vector<Span>{} : *spans; }

void record_on_device(SpanKind kind, const char* name, int device, int stream, Nanoseconds start) {
  if (recording()) add({kind, name, device, stream, start, timeline().now()}, false);
}

void record_on_host(SpanKind kind, const char* name, Nanoseconds start, Nanoseconds end) {
  if (!recording()) return;
  const bool is_poll = kind == SpanKind::clock_read || std::string_view(name).ends_with("Query");
  add({kind, name, -1, -1, start, end, Host::thread().worker}, is_poll);
}

}  // namespace sim
