#include "instructor/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "workbook/text.hpp"

namespace workbook {

void Summary::add(const Marks& marks) {
  const std::string& id = marks.intake.id;
  ++students_;
  if (marks.intake.handed_in.empty()) {
    lists_["Handed in nothing"].push_back(id);
    return;
  }
  ++handed_in_;
  total_ += marks.total;
  std::set<std::string> headings;
  if (!marks.intake.roster_problem.empty()) headings.insert("Not matched to the roster");
  if (marks.total.to_review > 0) headings.insert("With stages to review (see review.csv)");
  for (const LabMark& lab : marks.labs) {
    backends_.insert(lab.lab->backend == "sim" ? "the simulator" : lab.lab->backend);
    if (!lab.has_file()) {
      headings.insert("With a lab not graded (" + lab.receipt.cause + ")");
    } else if (!lab.result.compile_errors.empty()) {
      headings.insert("With a file that does not compile");
    } else {
      for (const StageMark& stage : lab.stages) {
        if (!stage.verdict.decided()) continue;
        StageCount& count = stages_[lab.lab->name + '/' + stage.verdict.stage];
        ++count.tried;
        ++(stage.verdict.passed() ? count.passed : count.causes[stage.verdict.cause]);
      }
    }
  }
  for (const std::string& heading : headings) lists_[heading].push_back(id);
}

std::string Summary::text() const {
  std::string text =
      fmt::format("{}, of whom {} handed in work.\n", counted(students_, "student"), handed_in_);
  if (handed_in_ > 0) {
    const auto count = static_cast<double>(handed_in_);
    text += fmt::format("Their mean is {:.1f} of {}, graded on {}.\n", total_.earned / count,
                        rounded_points(total_.possible / count),
                        joined({backends_.rbegin(), backends_.rend()}, " and "));
  }

  std::vector<std::pair<std::string, StageCount>> hard;
  std::size_t width = 0;
  for (const auto& stage : stages_) {
    if (stage.second.causes.empty()) continue;
    hard.emplace_back(stage);
    width = std::max(width, stage.first.size());
  }
  std::stable_sort(hard.begin(), hard.end(), [](const auto& a, const auto& b) {
    return a.second.passed * b.second.tried < b.second.passed * a.second.tried;
  });
  if (!hard.empty()) text += "\nStages that someone failed, hardest first:\n";
  for (const auto& [name, count] : hard) {
    const auto usual = std::max_element(count.causes.begin(), count.causes.end(),
                                        [](auto& a, auto& b) { return a.second < b.second; });
    text += fmt::format("  {:<{}} {:>3} of {} passed; most often {} ({})\n", name, width,
                        count.passed, count.tried, printable(usual->first), usual->second);
  }
  for (const auto& [heading, students] : lists_) {
    text += fmt::format("\n{}:\n{}", heading, wrapped(joined(students, "; "), 2, 100));
  }
  return text;
}

}  // namespace workbook
