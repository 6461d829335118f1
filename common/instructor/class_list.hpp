// Who is in the class, and what each of them handed in.
#pragma once

#include <string>
#include <vector>

#include "instructor/roster.hpp"

namespace workbook {

struct Student {
  std::string id;
  std::string name{};
  std::vector<fs::path> handed_in{};  ///< Folders and zips; none if they handed in nothing.
  std::string roster_problem{};
};

/// Everyone on the roster, which may be empty, and everyone else in `folder`, by id. Nothing in
/// `ours` (the output folder, say) is taken for a submission.
std::vector<Student> list_class(const fs::path& folder, const std::vector<Enrolled>& roster,
                                const std::vector<fs::path>& ours);

}  // namespace workbook
