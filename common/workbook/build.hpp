// Builds programs through CMake, and makes sense of what the compiler says.
#pragma once

#include <string>
#include <vector>

#include "workbook/lab.hpp"
#include "workbook/process.hpp"
#include "workbook/workspace.hpp"

namespace workbook {

struct Built {
  bool succeeded = false;
  /// What the compiler and linker said, without the build tool's chatter.
  std::string diagnostics;

  /// The first error, with its file and line.
  std::string first_error() const;
};

/// Hold this while anything is built in, or copied out of, the build folder.
FileLock lock_build(const Workspace& workspace);

/// Builds CMake targets under the lock. Progress goes to standard error.
Built build(const Workspace& workspace, const std::vector<std::string>& targets);

/// For the course's own code: shows the diagnostics and throws if it doesn't build.
void build_or_throw(const Workspace& workspace, const std::vector<std::string>& targets);

/// Builds one of a lab's programs from `source` (its starter's or its solution's file), and copies
/// it to `copy`, where another command's build can't replace it while it runs.
Built build_lab_program(const Workspace& workspace, const std::string& target,
                        const fs::path& source, const fs::path& copy);

/// Drops what Ninja and Make say about themselves.
std::string compiler_diagnostics(std::string_view build_output);

/// Prints diagnostics, if there are any, on standard error.
void show_diagnostics(const Built& built);

}  // namespace workbook
