#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workbook/student/standing.hpp"

namespace workbook {

/// One `### cause, cause` heading of a hints.md, with its numbered list.
struct HintList {
  std::vector<std::string> stages;  ///< The names in the `## ` heading above it.
  std::vector<std::string> causes;
  std::vector<std::string> hints{};
};

std::vector<HintList> parse_hints(const std::string& markdown);

/// The stage's list for this cause; else the course's; else the stage's first.
std::optional<HintList> choose_hints(const std::vector<HintList>& of_lab,
                                     const std::vector<HintList>& of_course, const Stage& stage,
                                     const std::string& cause);

/// Prints the hints seen so far for a failed stage, and one more.
void give_hint(const Workspace& workspace, const Lab& lab, const StageStanding& failed);

}  // namespace workbook
