#include "instructor/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "instructor/names.hpp"
#include "instructor/submission.hpp"
#include "workbook/error.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

/// A file of the wrong kind still has an owner, who should hear why it wasn't graded.
bool looks_handed_in(const fs::path& file) {
  const std::set<std::string> kinds{".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".cu", ".cpp"};
  return kinds.contains(lower_case(file.extension()));
}

}  // namespace

std::vector<Student> list_class(const fs::path& folder, const std::vector<Enrolled>& roster,
                                const std::vector<fs::path>& ours) {
  if (!fs::is_directory(folder)) {
    throw Error(Exit::bad_usage, shown(folder) + " is not a folder of submissions");
  }
  std::map<std::string, Student> students;
  for (const Enrolled& student : roster) students[student.id] = {student.id, student.name};
  const RosterIndex index(roster);

  const std::set<fs::path> entries(fs::directory_iterator(fs::canonical(folder)), {});
  bool any = false;
  for (const fs::path& entry : entries) {
    const auto is_ours = [&](const fs::path& path) { return is_within(path, entry); };
    if (is_clutter(entry.filename()) || std::any_of(ours.begin(), ours.end(), is_ours)) continue;
    const bool is_file = fs::is_regular_file(fs::symlink_status(entry));
    if (is_file && !looks_handed_in(entry)) {
      fmt::print(stderr, "Leaving out {}: it is neither a folder nor a zip.\n",
                 tidy_name(entry.filename().string()));
      continue;
    }
    const std::string name = tidy_name((is_file ? entry.stem() : entry.filename()).string());
    const std::set<std::string> owners = index.owners_of(name);
    const std::string id = owners.size() == 1 ? *owners.begin() : name;
    Student& student = students.try_emplace(id, Student{id}).first->second;
    student.handed_in.push_back(entry);
    if (owners.size() > 1) {
      student.roster_problem = "could be " + joined({owners.begin(), owners.end()}, " or ");
    } else if (owners.empty() && !roster.empty()) {
      student.roster_problem = "not on the roster";
    }
    any = true;
  }
  if (!any) throw Error(Exit::bad_usage, shown(folder) + " holds no folder or zip to grade");

  std::vector<Student> list;
  list.reserve(students.size());
  for (auto& entry : students) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace workbook
