#include "workbook/report/chart.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "workbook/text.hpp"

namespace workbook {

TEST_CASE("a chart's labels stay text, whatever they hold") {
  const frame::Plot plot{.title = "it's `date`\nsystem 'ls'",
                         .x_label = "",
                         .y_label = "",
                         .kind = frame::Plot::Kind::bars,
                         .series = {{"series", {{"100%", 1.0}}}}};
  const std::string script = chart_script(plot, "Card").value_or("");
  CHECK(contains(script, "set title 'it''s `date` system ''ls'''."));
  CHECK(contains(script, "set xtics ('100%%' 0)"));
}

TEST_CASE("sizes on a logarithmic axis are named exactly") {
  frame::Plot plot{.title = "", .x_label = "", .y_label = "", .log_x = true};
  plot.series = {{"series", {{gputime::Bytes(4096), 1.0}}}};
  CHECK(contains(chart_script(plot, "").value_or(""), "'1 MiB' 1048576.0, '16 MiB' 16777216.0"));
}

TEST_CASE("points that can't be drawn are left out, and so is a chart with no others") {
  frame::Plot plot{.title = "", .x_label = "", .y_label = "", .log_y = true};
  plot.series = {{"series", {{1.0, std::nan("")}, {2.0, -1.0}}}};
  CHECK_FALSE(chart_script(plot, "").has_value());
  plot.series[0].points.push_back({3.0, 0.5});
  CHECK(contains(chart_script(plot, "").value_or(""), "<< END\n3 0.5\nEND\n"));
}

}  // namespace workbook
