#include <fmt/format.h>

#include <set>

#include "instructor/marks.hpp"
#include "workbook/json.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

Json with_points(Json object, const Points& points) {
  object["points"] = rounded_points(points.earned);
  object["to_review"] = rounded_points(points.to_review);
  object["possible"] = rounded_points(points.possible);
  return object;
}

}  // namespace

std::string marks_as_json(const Marks& marks) {
  Json student = with_points({{"student", marks.intake.id},
                              {"name", marks.intake.name},
                              {"handed_in", marks.intake.handed_in},
                              {"notes", marks.intake.notes}},
                             marks.total);
  for (const LabMark& lab : marks.labs) {
    Json entry = with_points({{"lab", lab.lab->name},
                              {"backend", lab.lab->backend},
                              {"simulated", lab.lab->backend == "sim"},
                              {"file", lab.receipt.path},
                              {"seed", lab.result.seed}},
                             lab.points);
    for (const StageMark& stage : lab.stages) {
      entry["stages"].push_back(with_points({{"name", stage.verdict.stage},
                                             {"status", name_of(stage.verdict.status)},
                                             {"cause", stage.verdict.cause},
                                             {"message", stage.verdict.message}},
                                            stage.points));
    }
    student["labs"].push_back(entry);
  }
  return json_text(student);
}

std::string marks_for_gradescope(const Marks& marks) {
  std::string output;
  for (const std::string& note : marks.intake.notes) output += "Note: " + printable(note) + ".\n";
  Json tests = Json::array();
  for (const LabMark& lab : marks.labs) {
    output += lab.lab->name + ": " + explain(lab);
    for (const StageMark& stage : lab.stages) {
      const bool review = stage.points.to_review > 0;
      tests.push_back({{"name", fmt::format("{}: {}{}", lab.lab->name, stage.verdict.stage,
                                            review ? " (for your instructor to review)" : "")},
                       {"score", stage.points.earned},
                       {"max_score", stage.points.possible},
                       {"output", explain(stage.verdict)},
                       {"output_format", "text"},
                       {"tags", review ? Json::array({"review"}) : Json::array()}});
    }
  }
  // The format is stated, so that nothing a student wrote is read as markup.
  return json_text({{"score", rounded_points(marks.total.earned)},
                    {"output", output},
                    {"output_format", "text"},
                    {"extra_data", {{"schema", 1}, {"to_review", marks.total.to_review}}},
                    {"tests", tests}});
}

std::string gradescope_student(const fs::path& metadata) {
  const Json json = Json::parse(read_file(metadata));
  std::set<std::string> ids;
  for (const Json& user : json.value("users", Json::array())) ids.insert(user.at("id").dump());
  // An instructor's own trial of the autograder has no users.
  return ids.empty() ? "instructor" : joined({ids.begin(), ids.end()}, "+");
}

}  // namespace workbook
