// Finds a student's files in whatever they handed in. Nothing else in there is ever used.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "workbook/lab.hpp"

namespace workbook {

struct FoundFile {
  std::string cause{};  ///< Why there is none to use: "missing", "two_candidates", "too_large"...
  std::string message{};
  std::string path{};  ///< Where it was in the submission.
  std::string text{};  ///< Without CRLF or a byte order mark.

  bool found() const { return cause.empty(); }
};

struct Submission {
  std::map<std::string, FoundFile> sources;  ///< By lab.
  std::map<std::string, FoundFile> answers;
  std::vector<std::string> notes;  ///< What could not be read, for the feedback.
};

/// Looks through folders and zips. A fault in them is never an error, only a cause or a note.
Submission read_submission(const std::vector<fs::path>& handed_in, const std::vector<Lab>& labs);

/// Hidden files, and what archivers and builds leave behind.
bool is_clutter(const std::string& name);

}  // namespace workbook
