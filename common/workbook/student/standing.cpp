#include "workbook/student/standing.hpp"

#include <algorithm>

#include "workbook/text.hpp"

namespace workbook {
namespace {

StageStanding stage_standing(const Stage& stage, const StageProgress& past,
                             const std::string& file) {
  StageStanding now{stage};
  for (const auto& [backend, passed] : past.passes) {
    if (passed == file) now.passed_on.push_back(backend);
  }
  if (past.checked == file && past.status == Status::failed) {
    now.state = StageState::failed;
  } else if (!now.passed_on.empty()) {
    now.state = StageState::passed;
  } else if (past.checked == file) {
    now.state = past.status == Status::skipped ? StageState::skipped : StageState::inconclusive;
  } else if (!past.passes.empty()) {
    now.state = StageState::lapsed;
  }
  if (past.checked == file) {
    now.cause = past.cause;
    now.message = past.message;
  }
  return now;
}

}  // namespace

Standing::Standing(const Lab& lab, const Progress& progress) : lab(lab) {
  LabProgress past = progress.of(lab);
  started = past.started;
  guess = past.guess;
  const std::string file = fs::exists(lab.source) ? fingerprint(read_file(lab.source)) : "missing";
  for (const Stage& stage : lab.stages) {
    stages.push_back(stage_standing(stage, past.stages[stage.name], file));
  }
}

std::size_t Standing::count(StageState state) const {
  return std::count_if(stages.begin(), stages.end(),
                       [&](const StageStanding& stage) { return stage.state == state; });
}

const StageStanding* Standing::first(StageState state) const {
  for (const StageStanding& stage : stages) {
    if (stage.state == state) return &stage;
  }
  return nullptr;
}

bool Standing::finished() const {
  const std::size_t passed = count(StageState::passed);
  return passed > 0 && passed + count(StageState::skipped) == stages.size();
}

std::optional<Lab> next_lab(const Workspace& workspace, const Progress& progress) {
  for (const Lab& lab : labs_in_course_order(workspace)) {
    const Standing standing(lab, progress);
    const auto settled = standing.count(StageState::passed) + standing.count(StageState::skipped);
    if (settled < lab.stages.size()) return lab;
  }
  return std::nullopt;
}

Lab chosen_lab(const Workspace& workspace, const std::string& word) {
  if (!word.empty()) return find_lab(workspace, word);
  const std::vector<Lab> labs = labs_in_course_order(workspace);
  if (labs.empty()) throw Error(Exit::bad_usage, "there are no labs in " + shown(workspace.root));
  for (const Lab& lab : labs) {
    std::error_code ignored;
    if (fs::equivalent(lab.folder, ".", ignored)) return lab;
  }
  const std::string current = load_progress(workspace).current_lab;
  for (const Lab& lab : labs) {
    if (lab.name == current) return lab;
  }
  return labs.front();
}

}  // namespace workbook
