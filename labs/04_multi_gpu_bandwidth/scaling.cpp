#include "scaling.hpp"

#include <algorithm>

namespace {

using frame::Plot;
using frame::say;
using frame::Table;

// In the table of devices alone, a column for each direction follows the number and the name.
constexpr std::size_t first_direction = 2;

const Table* find_table(const frame::Report& report, const std::string& section_name,
                        const std::string& title) {
  for (const frame::Section& section : report.sections) {
    for (const Table& table : section.tables) {
      if (section.name == section_name && table.title == title) return &table;
    }
  }
  return nullptr;
}

Plot plot_workers(const Table& alone, const Table& workers) {
  Plot plot{.title = "Each worker, with all at work",
            .x_label = "",
            .y_label = "own rate",
            .kind = Plot::Kind::bars};
  for (std::size_t column = first_direction; column < alone.columns.size(); ++column) {
    Plot::Series series{alone.columns[column]};
    for (const auto& row : workers.rows) {
      if (row[0].text != series.name) continue;
      series.points.push_back({say("worker ", row[1], ", device ", row[2]), row.back()});
    }
    const auto fastest = std::max_element(
        alone.rows.begin(), alone.rows.end(),
        [&](const auto& a, const auto& b) { return a[column].number < b[column].number; });
    plot.limits.push_back({"the fastest device alone, " + series.name, (*fastest)[column]});
    plot.series.push_back(series);
  }
  return plot;
}

}  // namespace

void report_scaling(const frame::Report& report, frame::Section& out) {
  const Table* const alone = find_table(report, "set_up", alone_table);
  const Table* const workers = find_table(report, "run_together", worker_table);
  if (alone == nullptr || workers == nullptr) return;

  // Rates move by several percent from one process to the next.
  constexpr double most_of_ceiling = 1.25;
  Plot totals{.title = "All workers at once",
              .x_label = "direction",
              .y_label = "total rate",
              .kind = Plot::Kind::bars,
              .series = {{"total"}}};
  for (std::size_t column = first_direction; column < alone->columns.size(); ++column) {
    const std::string& direction = alone->columns[column];
    const frame::Figure& total = *report.find("total " + direction);
    const frame::Figure& ceiling = *report.find("ceiling " + direction);
    const double share = total.value.number / ceiling.value.number;
    out.add({"share of " + ceiling.name, frame::percent(share), frame::clock::derived,
             total.name + " ÷ " + ceiling.name});
    if (share > most_of_ceiling) {
      out.warnings.push_back(total.name +
                             " is more than the devices manage with nobody in their way");
    }
    totals.series[0].points.push_back({direction, total.value});
    totals.limits.push_back({ceiling.name, ceiling.value});
  }
  out.plots = {plot_workers(*alone, *workers), totals};
}
