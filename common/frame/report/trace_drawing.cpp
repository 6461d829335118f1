#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <frame/trace.hpp>
#include <set>

namespace frame {
namespace {

using gputime::Duration;
using Kind = TraceSpan::Kind;

struct Look {
  const char* mark;
  const char* meaning;
};

Look look_of(Kind kind) {
  constexpr std::array<Look, 7> looks{{{" ", ""},
                                       {"|", "call"},
                                       {"·", "waiting"},
                                       {"z", "asleep"},
                                       {"▒", "copy"},
                                       {"█", "kernel"},
                                       {"━", "timed"}}};
  return looks.at(static_cast<std::size_t>(kind));
}

/// What a lane adds up to, where that is the point of the drawing.
std::string caption(const std::vector<TraceSpan>& lane) {
  if (lane.back().kind < Kind::copy) return "";
  Duration total{};
  for (const TraceSpan& span : lane) total += span.end - span.start;
  const std::string time = gputime::to_string(total);
  return lane.size() == 1 ? time : fmt::format("{} in {}", time, lane.size());
}

std::string draw_lane(const std::vector<TraceSpan>& lane, Duration origin, Duration per_cell,
                      std::size_t cell_count) {
  const auto cell_at = [&](Duration time) {
    return std::min(static_cast<std::size_t>((time - origin) / per_cell), cell_count - 1);
  };
  std::vector<const char*> cells(cell_count, " ");
  for (const TraceSpan& span : lane) {
    const std::size_t first = cell_at(span.start);
    const std::size_t last = cell_at(std::max(span.start, span.end));
    for (std::size_t i = first; i <= last; ++i) cells[i] = look_of(span.kind).mark;
    if (span.kind != Kind::window) continue;
    cells[last] = "┫";
    cells[first] = first == last ? "┃" : "┣";
  }
  std::string line;
  for (const char* cell : cells) line += cell;
  return line;
}

}  // namespace

const char* meaning_of(Kind kind) { return look_of(kind).meaning; }

Lanes lanes_of(const Trace& trace) {
  std::vector<std::vector<TraceSpan>> lanes;
  Duration origin = Duration::max();
  Duration end = Duration::min();
  for (const TraceSpan& span : trace.spans) {
    if (span.kind == Kind::phase) continue;
    auto lane = std::find_if(lanes.begin(), lanes.end(),
                             [&](const auto& known) { return known.front().lane == span.lane; });
    if (lane == lanes.end()) lane = lanes.emplace(lane);
    lane->push_back(span);
    origin = std::min(origin, span.start);
    end = std::max({end, span.start, span.end});
  }
  for (auto& lane : lanes) {
    std::stable_sort(lane.begin(), lane.end(),
                     [](const TraceSpan& a, const TraceSpan& b) { return a.kind < b.kind; });
  }
  return {lanes, origin, std::max<Duration>(end - origin, std::chrono::nanoseconds(1))};
}

std::string draw(const Trace& trace, std::size_t width) {
  const auto [lanes, origin, length] = lanes_of(trace);
  std::string note = trace.note.empty() ? "" : trace.note + '\n';
  if (lanes.empty()) return note;

  std::size_t name_width = 0;
  std::set<Kind> kinds;
  for (const auto& lane : lanes) {
    name_width = std::max(name_width, lane.front().lane.size());
    for (const TraceSpan& span : lane) kinds.insert(span.kind);
  }
  constexpr std::size_t caption_width = 15;
  constexpr std::size_t fewest_cells = 20;
  const std::size_t margins = name_width + caption_width + 2;
  const std::size_t cells = std::max(width, margins + fewest_cells) - margins;

  std::string text;
  for (const auto& lane : lanes) {
    std::string line = fmt::format("{:<{}} {} {}", lane.front().lane, name_width,
                                   draw_lane(lane, origin, length / cells, cells), caption(lane));
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  text += fmt::format("{:<{}} 0{:>{}}\n{:<{}}", "", name_width, gputime::to_string(length),
                      cells - 1, "", name_width);
  for (const Kind kind : kinds) {
    text += fmt::format(" {} {} ", look_of(kind).mark, meaning_of(kind));
  }
  text.back() = '\n';
  return text + note;
}

}  // namespace frame
