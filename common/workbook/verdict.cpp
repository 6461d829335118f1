#include "workbook/verdict.hpp"

#include <array>

namespace workbook {
namespace {
constexpr std::array<std::string_view, 4> names{"passed", "failed", "skipped", "inconclusive"};
}

std::string_view name_of(Status status) { return names.at(static_cast<std::size_t>(status)); }

std::optional<Status> status_named(std::string_view name) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Status>(i);
  }
  return std::nullopt;
}

std::string Verdict::summary() const {
  std::string text(name_of(status));
  if (!cause.empty()) text += " (" + cause + ")";
  if (!message.empty()) text += ": " + message;
  return text;
}

Exit exit_code_for(const std::vector<Verdict>& verdicts) {
  Exit code = Exit::passed;
  for (const Verdict& verdict : verdicts) {
    if (verdict.status == Status::failed) return Exit::failed;
    if (!verdict.passed()) code = Exit::cannot_run;
  }
  return code;
}

}  // namespace workbook
