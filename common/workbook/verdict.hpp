#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workbook/error.hpp"

namespace workbook {

enum class Status { passed, failed, skipped, inconclusive };

std::string_view name_of(Status status);
std::optional<Status> status_named(std::string_view name);

/// What a check found for one stage.
struct Verdict {
  std::string stage{};
  Status status = Status::failed;
  std::string cause{};  ///< A code, such as "clock_stopped_early". It chooses the hint.
  std::string message{};
  std::string device{};
  std::string output{};  ///< What the student's code printed.
  /// As the frame writes one. It is empty if the stage has none, and has no spans unless traced.
  std::string timeline{};

  bool passed() const { return status == Status::passed; }
  /// Whether this says anything about the student's code.
  bool decided() const { return passed() || status == Status::failed; }
  /// "failed (cause): message"
  std::string summary() const;
};

/// Failed if any stage failed, passed if all passed, and otherwise "can't run here".
Exit exit_code_for(const std::vector<Verdict>& verdicts);

/// The verdict in a check program's record, if it has one with this token and for this stage.
std::optional<Verdict> parse_record(std::string_view record, const std::string& token,
                                    const std::string& stage);

}  // namespace workbook
