#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "workbook/files.hpp"

namespace workbook {

struct Enrolled {
  std::string id;
  std::string name{};
  std::vector<std::string> aliases{};  ///< An e-mail address, a login, other ids.
};

/// Reads a class list as a spreadsheet saves it. Errors start with `file_name` and give the line.
std::vector<Enrolled> parse_roster(const std::string& text, const std::string& file_name);
std::vector<Enrolled> read_roster(const fs::path& file, const std::string& encoding);

/// Finds the student that a folder or a zip is named after.
class RosterIndex {
 public:
  explicit RosterIndex(const std::vector<Enrolled>& roster);

  /// The ids of all whom the name could mean.
  std::set<std::string> owners_of(const std::string& name) const;

 private:
  std::set<std::string> ids_;
  std::map<std::string, std::set<std::string>> by_spelling_;
};

}  // namespace workbook
