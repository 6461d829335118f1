#include "workbook/json.hpp"
#include "workbook/student/progress.hpp"

namespace workbook {
namespace {

constexpr int progress_schema = 1;

StageProgress stage_progress_from(const Json& json) {
  StageProgress stage;
  stage.status = status_named(json.at("status").get<std::string>()).value_or(Status::failed);
  stage.cause = json.at("cause");
  stage.message = json.at("message");
  stage.checked = json.at("checked");
  for (const auto& pass : json.at("passes").items()) stage.passes[pass.key()] = pass.value();
  for (const auto& seen : json.at("hints_seen").items())
    stage.hints_seen[seen.key()] = seen.value();
  return stage;
}

Json stage_progress_as_json(const StageProgress& stage) {
  Json json{{"status", name_of(stage.status)}, {"cause", stage.cause},
            {"message", stage.message},        {"checked", stage.checked},
            {"passes", Json::object()},        {"hints_seen", Json::object()}};
  for (const auto& [backend, file] : stage.passes) json["passes"][backend] = file;
  for (const auto& [list, count] : stage.hints_seen) json["hints_seen"][list] = count;
  return json;
}

}  // namespace

Progress read_progress_file(const fs::path& file) {
  return read_json_file(file, progress_schema, [](const Json& json) {
    Progress progress;
    progress.current_lab = json.at("current_lab");
    for (const auto& entry : json.at("labs").items()) {
      LabProgress& lab = progress.labs[entry.key()];
      const Json& guess = entry.value().at("prediction");
      lab.started = entry.value().at("started");
      lab.guess = {guess.at("value"), guess.at("before_first_run"), guess.at("truth")};
      for (const auto& stage : entry.value().at("stages").items()) {
        lab.stages[stage.key()] = stage_progress_from(stage.value());
      }
    }
    return progress;
  });
}

std::string progress_as_json(const Progress& progress) {
  Json labs = Json::object();
  for (const auto& [name, lab] : progress.labs) {
    Json stages = Json::object();
    for (const auto& [stage, state] : lab.stages) stages[stage] = stage_progress_as_json(state);
    const Json guess{{"value", lab.guess.value},
                     {"before_first_run", lab.guess.before_first_run},
                     {"truth", lab.guess.truth}};
    labs[name] = {{"started", lab.started}, {"prediction", guess}, {"stages", stages}};
  }
  return json_text(
      {{"schema", progress_schema}, {"current_lab", progress.current_lab}, {"labs", labs}});
}

}  // namespace workbook
