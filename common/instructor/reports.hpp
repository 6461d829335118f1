#pragma once

#include <string>

#include "instructor/gradebook.hpp"

namespace workbook {

/// Writes the marks, the feedback, the written answers and run.json. Returns the summary.
std::string write_reports(const Gradebook& book, const GradingRun& run);

/// Copies the students of every finished shard in `folder` into `book`. Throws unless they are all
/// the shards of one class.
GradingRun merge_shards(const fs::path& folder, const Gradebook& book);

}  // namespace workbook
