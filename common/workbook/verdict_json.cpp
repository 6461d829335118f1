#include "workbook/json.hpp"
#include "workbook/lab_check.hpp"
#include "workbook/text.hpp"
#include "workbook/verdict.hpp"

namespace workbook {

std::optional<Verdict> parse_record(std::string_view record, const std::string& token,
                                    const std::string& stage) {
  for (const std::string& line : split_lines(record)) {
    if (!contains(line, token)) continue;
    const Json json = Json::parse(line, nullptr, false);
    const auto field = [&](const char* name) -> std::string {
      return json.contains(name) && json[name].is_string() ? json[name].get<std::string>() : "";
    };
    const auto status = status_named(field("status"));
    if (field("token") != token || field("stage") != stage || !status) continue;
    Verdict verdict{stage, *status, field("cause"), field("message"), field("device")};
    verdict.timeline = field("timeline");
    return verdict;
  }
  return std::nullopt;
}

std::string check_as_json(const Lab& lab, const CheckResult& result) {
  Json stages = Json::array();
  for (const Verdict& verdict : result.verdicts) {
    stages.push_back({{"name", verdict.stage},
                      {"status", name_of(verdict.status)},
                      {"cause", verdict.cause},
                      {"message", verdict.message}});
  }
  const char* whose = result.whose == Whose::student    ? "student"
                      : result.whose == Whose::solution ? "solution"
                                                        : "file";
  return json_text({{"schema", 1},
                    {"lab", lab.name},
                    {"backend", result.backend},
                    {"simulated", result.backend == "sim"},
                    {"device", result.device()},
                    {"code", whose},
                    {"source", result.source.string()},
                    {"seed", result.seed},
                    {"stages", stages}});
}

}  // namespace workbook
