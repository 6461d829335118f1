// Turns a student's saved verdicts into points.
#pragma once

#include <string>
#include <vector>

#include "instructor/gradebook.hpp"

namespace workbook {

struct Points {
  double earned = 0;
  double to_review = 0;  ///< Of stages that were skipped or inconclusive: neither won nor lost.
  double possible = 0;

  Points& operator+=(const Points& more);
  /// "4", or "4 (+2 to review)", which a spreadsheet won't add up by mistake.
  std::string text() const;
};

/// Without the dust that adding tenths leaves.
double rounded_points(double points);

struct StageMark {
  Verdict verdict;
  Points points;
};

struct LabMark {
  const GradedLab* lab;
  Receipt receipt{};
  LabResult result{};
  std::vector<StageMark> stages{};
  Points points{};

  bool has_file() const { return receipt.cause.empty(); }
};

struct Marks {
  Intake intake;
  std::vector<LabMark> labs{};
  Points total{};
};

/// The result points into `scheme`.
Marks marks_of(const Gradebook& book, const Scheme& scheme, const std::string& student);

/// The verdict and its evidence, with what the student's code printed.
std::string explain(const Verdict& verdict);
/// What was graded and on what, or why nothing was; and the compiler's errors.
std::string explain(const LabMark& lab);
std::string feedback_for(const Marks& marks);

std::string marks_as_json(const Marks& marks);
std::string marks_for_gradescope(const Marks& marks);
/// The ids of those who made a submission, from Gradescope's submission_metadata.json.
std::string gradescope_student(const fs::path& metadata);

}  // namespace workbook
