#include "workbook/report/chart.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "workbook/process.hpp"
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

TEST_CASE("sizes on a logarithmic axis are named exactly, and more of them on a short one") {
  frame::Plot plot{.title = "", .x_label = "", .y_label = "", .log_x = true};
  plot.series = {{"series", {{gputime::Bytes(4096), 1.0}}}};
  CHECK(contains(chart_script(plot, "").value_or(""), "'1 MiB' 1048576.0, '4 MiB' 4194304.0"));
  plot.series[0].points.push_back({gputime::Bytes(64 << 20), 1.0});
  CHECK(contains(chart_script(plot, "").value_or(""), "'1 MiB' 1048576.0, '16 MiB' 16777216.0"));
}

TEST_CASE("points that can't be drawn are left out, and so is a chart with no others") {
  frame::Plot plot{.title = "", .x_label = "", .y_label = "", .log_y = true};
  plot.series = {{"series", {{1.0, std::nan("")}, {2.0, -1.0}}}};
  CHECK_FALSE(chart_script(plot, "").has_value());
  plot.series[0].points.push_back({3.0, 0.5});
  CHECK(contains(chart_script(plot, "").value_or(""), "<< END\n3 0.5\nEND\n"));
}

TEST_CASE("two limits differ in colour as well as in dashes, so that gnuplot keeps them apart") {
  frame::Plot plot{.title = "", .x_label = "", .y_label = ""};
  plot.series = {{"series", {{1.0, 1.0}}}};
  plot.limits = {{"first", 2.0, true}, {"second", 3.0, true}};
  const std::string script = chart_script(plot, "").value_or("");
  CHECK(contains(script, "nohead dt 2 lw 2 lc '#444444'"));
  CHECK(contains(script, "nohead dt 3 lw 2 lc '#333333'"));
}

TEST_CASE("a negative part of a stack hangs below zero, and hides no other") {
  const frame::Plot plot{.title = "",
                         .x_label = "",
                         .y_label = "",
                         .kind = frame::Plot::Kind::stacked_bars,
                         .series = {{"up", {{"bar", 3.0}}}, {"down", {{"bar", -1.0}}}}};
  CHECK(contains(chart_script(plot, "").value_or(""), "$series1 << END\n0 0 -0.4 0.4 0 -1\n"));
}

TEST_CASE("a linear axis holds zero and every point, on either side of it") {
  if (!run_captured({.arguments = {"env", "gnuplot", "--version"}}).succeeded()) {
    MESSAGE("not checked: gnuplot is not installed");
    return;
  }
  const auto drawn = [](double first, double second) {
    frame::Plot plot{.title = "", .x_label = "", .y_label = ""};
    plot.series = {{"series", {{101.0, first}, {102.0, second}}}};
    return chart_svg(plot, "").value_or("");
  };
  const auto has_tic = [](const std::string& svg, const std::string& label) {
    return contains(svg, '>' + label + '<');
  };
  CHECK(has_tic(drawn(-20, 30), "-20"));
  CHECK(has_tic(drawn(-20, 30), "30"));
  CHECK(has_tic(drawn(-20, -30), "-30"));
  CHECK(has_tic(drawn(-20, -30), "0"));
  CHECK(has_tic(drawn(20, 30), "0"));
  CHECK_FALSE(contains(drawn(20, 30), ">-"));
}

}  // namespace workbook
