// Where the student stands: their progress, held against their files as they are now.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workbook/student/progress.hpp"

namespace workbook {

enum class StageState {
  unchecked,  ///< Never checked, or failed in a file that has changed since.
  lapsed,     ///< Passed, but the file has changed since.
  passed,
  failed,
  skipped,
  inconclusive
};

struct StageStanding {
  Stage stage;
  StageState state = StageState::unchecked;
  std::vector<std::string> passed_on{};  ///< The back ends on which this very file passed.
  std::string cause{};
  std::string message{};
};

struct Standing {
  Lab lab;
  bool started = false;
  Guess guess;
  std::vector<StageStanding> stages;

  Standing(const Lab& lab, const Progress& progress);
  std::size_t count(StageState state) const;
  const StageStanding* first(StageState state) const;
  /// Whether all that this machine can check has passed, and that is something.
  bool finished() const;
};

/// The first lab in course order with something left to do here.
std::optional<Lab> next_lab(const Workspace& workspace, const Progress& progress);

/// The lab that `word` names. With none: the one whose folder we are in, else the one last worked
/// on, else the first.
Lab chosen_lab(const Workspace& workspace, const std::string& word);

}  // namespace workbook
