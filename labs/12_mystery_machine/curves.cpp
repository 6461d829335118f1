#include "curves.hpp"

#include <frame/sampling.hpp>
#include <gputime/timers.hpp>

namespace {

using gputime::Bytes;

template <class Operation>
gputime::Duration usual_time(int samples, Operation operation) {
  return frame::median_of(samples, [&] { return gputime::time_on_device(nullptr, operation); });
}

frame::Plot empty_plot(const char* title, const char* x_label, const char* y_label) {
  return {.title = title,
          .x_label = x_label,
          .y_label = y_label,
          .log_x = true,
          .series = {{"by events, with fixed costs"}}};
}

}  // namespace

frame::Plot copy_curve(const Rig& rig, int samples) {
  frame::Plot plot = empty_plot("Rate of a copy against its size", "size", "rate");
  for (Bytes size(8192); size <= Rig::largest_copy; size = 2 * size) {
    plot.series[0].points.push_back({size, size / usual_time(samples, [&] { rig.copy(size); })});
  }
  return plot;
}

frame::Plot read_curve(const Rig& rig, int samples) {
  frame::Plot plot = empty_plot("Rate of a read against its footprint", "footprint", "rate");
  const Bytes whole = rig.array_size();
  for (int passes = 64; passes > 0; passes = passes * 3 / 4) {
    const Bytes part = whole / passes;
    const gputime::Duration time = usual_time(samples, [&] { rig.read(part, 2 * passes); });
    plot.series[0].points.push_back({part, 2 * whole / time});
  }
  return plot;
}

frame::Plot occupy_curve(const Rig& rig, int samples) {
  frame::Plot plot = empty_plot("Time of a kernel against its blocks", "blocks", "time");
  gputime::Duration time{};
  for (int blocks = 16; blocks <= Rig::most_blocks && time < 5 * Rig::block_time;
       blocks += blocks / 4) {
    time = usual_time(samples, [&] { rig.occupy(blocks); });
    plot.series[0].points.push_back({blocks, time});
  }
  return plot;
}
