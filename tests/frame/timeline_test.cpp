#include "../../common/frame/cuda/timeline.hpp"

#include <doctest/doctest.h>

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::TraceSpan;
using Kind = TraceSpan::Kind;

/// A copy with a planted delay, then a kernel, and a clock that stops before the kernel.
frame::Trace early_stop() {
  frame::Journal journal{.function = {10ms, 15ms}};
  journal.calls = {{.kind = Call::Kind::read_clock, .on_host = {10ms, 10ms}},
                   {.kind = Call::Kind::copy, .name = "cudaMemcpy", .on_host = {10ms, 14900us}},
                   {.kind = Call::Kind::read_clock, .on_host = {14900us, 14900us}}};
  journal.kernels = {{.on_device = {15100us, 30ms}}};
  return {.spans = timeline_of(journal, {{Kind::kernel, "stream 1", "set-up", 1ms, 2ms},
                                         {Kind::kernel, "stream 1", "stamp_then_spin", 10ms, 14ms},
                                         {Kind::copy, "stream 1", "copy", 14ms, 14900us},
                                         {Kind::kernel, "stream 1", "add", 15100us, 30ms},
                                         {Kind::copy, "stream 1", "read back", 31ms, 32ms}})};
}

}  // namespace

TEST_CASE("the kernel sticks out past the window, and the check's own work is left out") {
  CHECK(draw(early_stop(), 47) ==
        "host       ·····\n"
        "stream 1   ▒▒▒▒▒███████████████ 19.8 ms in 2\n"
        "your clock ┣━━━┫                4.90 ms\n"
        "           0            20.0 ms\n"
        "           | call  · waiting  ▒ copy  █ kernel  ━ timed\n");
}

TEST_CASE("a trace survives its JSON, and one with no spans draws only its note") {
  CHECK(draw(frame::trace_from_json(to_json(early_stop())), 80) == draw(early_stop(), 80));
  CHECK(draw(frame::Trace{.note = "no CUPTI"}, 80) == "no CUPTI\n");
  CHECK_THROWS_AS(frame::trace_from_json("{}"), std::invalid_argument);
}

TEST_CASE("a polling loop's readings are one window") {
  frame::Journal journal;
  journal.calls = {{.kind = Call::Kind::read_clock, .on_host = {1ms, 3ms}, .repeats = 500},
                   {.kind = Call::Kind::read_clock, .on_host = {4ms, 5ms}, .repeats = 1}};
  const TraceSpan window = timeline_of(journal, {}).back();
  CHECK(window.start == 1ms);
  CHECK(window.end == 5ms);
}

TEST_CASE("a trace for Perfetto is in microseconds from its start, and says if it is simulated") {
  const std::string json = frame::to_chrome_json(
      {{"stage", {{Kind::kernel, "stream 1", "a\"b", 2s, 2500ms}}}}, "Card", true);
  CHECK(json.find(R"("dur":500000.0,"name":"a\"b","ph":"X","pid":1,"tid":1,"ts":0.0)") !=
        std::string::npos);
  CHECK(json.find("stage (simulated)") != std::string::npos);
}
