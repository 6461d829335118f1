// Draws a lab's plot with gnuplot.
#pragma once

#include <frame/report.hpp>
#include <optional>
#include <string>

namespace workbook {

/// The gnuplot script that prints the plot as SVG, or nothing if it has no point that can be drawn.
/// `source` goes under the title: the device, and whether it is simulated.
std::optional<std::string> chart_script(const frame::Plot& plot, const std::string& source);

/// Runs that script.
std::optional<std::string> chart_svg(const frame::Plot& plot, const std::string& source);

}  // namespace workbook
