#include <gputime/units.hpp>

#include "workbook/json.hpp"
#include "workbook/student/prediction.hpp"

namespace workbook {
namespace {

std::string figure_in_words(const Json& value) {
  if (value.is_string()) return value;
  if (!value.at("value").is_number()) return "not a number";
  const double number = value.at("value");
  const std::string unit = value.at("unit");
  if (unit == "s") return gputime::to_string(gputime::Duration(number));
  if (unit == "B/s") return gputime::to_string(gputime::Rate::from_bytes_per_second(number));
  if (unit == "B") return gputime::to_string(gputime::Bytes(static_cast<std::uint64_t>(number)));
  if (unit == "count") return std::to_string(static_cast<long long>(number));
  return gputime::three_digits(number) + (unit.empty() || unit == "×" || unit == "%" ? "" : " ") +
         unit;
}

}  // namespace

std::optional<std::string> figure_in_run(const std::string& json, const std::string& name) {
  const Json run = Json::parse(json, nullptr, false);
  if (!run.contains("sections")) return std::nullopt;
  for (const Json& section : run["sections"]) {
    for (const Json& figure : section.at("figures")) {
      if (figure.at("name") != name) continue;
      const char* how = run.at("simulated") == true ? ", simulated on " : ", measured on ";
      return figure_in_words(figure.at("value")) + how + run.at("device").get<std::string>();
    }
  }
  return std::nullopt;
}

}  // namespace workbook
