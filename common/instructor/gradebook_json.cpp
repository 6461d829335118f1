#include "instructor/gradebook.hpp"
#include "instructor/names.hpp"
#include "workbook/json.hpp"

namespace workbook {
namespace {

template <class Read>
auto read_if_there(const fs::path& file, Read read) {
  return fs::exists(file) ? std::optional(read_json_file(file, 1, read)) : std::nullopt;
}

}  // namespace

void write_if_changed(const fs::path& file, const std::string& contents) {
  if (!fs::exists(file) || read_file(file) != contents) write_file(file, contents);
}

FileLock Gradebook::claim() const {
  const fs::path mark = folder_ / ".gradebook";
  for (const char* name : {"students", "feedback", "answers", "grades.csv", "grades.json",
                           "review.csv", "summary.txt", "run.json"}) {
    if (fs::exists(mark) || !fs::exists(folder_ / name)) continue;
    throw Error(Exit::bad_usage, shown(folder_ / name) + " would be replaced; give another --out");
  }
  return FileLock(mark, "Waiting for another ./lab grade to finish with this folder...");
}

fs::path Gradebook::folder_of(const std::string& student) const {
  return folder_ / "students" / file_name_for(student);
}

fs::path Gradebook::file_of(const std::string& student, const std::string& lab,
                            const fs::path& name) const {
  return folder_of(student) / lab / name;
}

void Gradebook::save(const Intake& intake) const {
  Json labs = Json::object();
  for (const auto& [lab, receipt] : intake.labs) {
    labs[lab] = {{"cause", receipt.cause},
                 {"message", receipt.message},
                 {"path", receipt.path},
                 {"digest", receipt.digest}};
  }
  write_if_changed(folder_of(intake.id) / "intake.json",
                   json_text({{"schema", 1},
                              {"id", intake.id},
                              {"name", intake.name},
                              {"handed_in", intake.handed_in},
                              {"roster_problem", intake.roster_problem},
                              {"notes", intake.notes},
                              {"labs", labs}}));
}

std::optional<Intake> Gradebook::intake(const std::string& student) const {
  return read_if_there(folder_of(student) / "intake.json", [](const Json& json) {
    Intake intake{json.at("id"),        json.at("name"),
                  json.at("handed_in"), json.at("roster_problem"),
                  json.at("notes"),     {}};
    for (const auto& lab : json.at("labs").items()) {
      const Json& receipt = lab.value();
      intake.labs[lab.key()] = {receipt.at("cause"), receipt.at("message"), receipt.at("path"),
                                receipt.at("digest")};
    }
    return intake;
  });
}

void Gradebook::save(const std::string& student, const std::string& lab,
                     const LabResult& result) const {
  Json stages = Json::array();
  for (const Verdict& verdict : result.verdicts) {
    stages.push_back({{"name", verdict.stage},
                      {"status", name_of(verdict.status)},
                      {"cause", verdict.cause},
                      {"message", verdict.message},
                      {"device", verdict.device},
                      {"output", verdict.output}});
  }
  write_file(file_of(student, lab, "result.json"),
             json_text({{"schema", 1},
                        {"source_digest", result.source_digest},
                        {"conditions", result.conditions},
                        {"seed", result.seed},
                        {"compile_errors", result.compile_errors},
                        {"stages", stages}}));
}

std::optional<LabResult> Gradebook::result(const std::string& student,
                                           const std::string& lab) const {
  return read_if_there(file_of(student, lab, "result.json"), [](const Json& json) {
    LabResult result{json.at("source_digest"), json.at("conditions"), json.at("seed"),
                     json.at("compile_errors")};
    for (const Json& stage : json.at("stages")) {
      const auto status = status_named(stage.at("status").get<std::string>());
      result.verdicts.push_back({stage.at("name"), status.value_or(Status::inconclusive),
                                 stage.at("cause"), stage.at("message"), stage.at("device"),
                                 stage.at("output")});
    }
    return result;
  });
}

void Gradebook::save(const GradingRun& run) const {
  Json labs = Json::array();
  for (const GradedLab& lab : run.scheme) {
    Json stages = Json::array();
    for (const GradedStage& stage : lab.stages) {
      stages.push_back(
          {{"name", stage.name}, {"points", stage.points}, {"private", stage.is_private}});
    }
    labs.push_back({{"name", lab.name},
                    {"backend", lab.backend},
                    {"stages", stages},
                    {"questions", lab.questions}});
  }
  write_file(folder_ / "run.json", json_text({{"schema", 1},
                                              {"shard", run.shard},
                                              {"shards", run.shards},
                                              {"conditions", run.conditions},
                                              {"labs", labs},
                                              {"students", run.students}}));
}

std::optional<GradingRun> Gradebook::run() const {
  return read_if_there(folder_ / "run.json", [](const Json& json) {
    GradingRun run{
        {}, json.at("students"), json.at("shard"), json.at("shards"), json.at("conditions")};
    for (const Json& lab : json.at("labs")) {
      run.scheme.push_back({lab.at("name"), lab.at("backend"), {}, lab.at("questions")});
      for (const Json& stage : lab.at("stages")) {
        run.scheme.back().stages.push_back(
            {stage.at("name"), stage.at("points"), stage.at("private")});
      }
    }
    return run;
  });
}

}  // namespace workbook
