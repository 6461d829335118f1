#pragma once

#include <stdexcept>
#include <string>

namespace workbook {

enum class Exit { passed = 0, failed = 1, bad_usage = 2, cannot_run = 77 };

/// Ends the command with one line on standard error and this exit code.
class Error : public std::runtime_error {
 public:
  Error(Exit code, const std::string& line) : std::runtime_error(line), code_(code) {}
  Exit code() const { return code_; }

 private:
  Exit code_;
};

}  // namespace workbook
