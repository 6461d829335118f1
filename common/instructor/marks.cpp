#include "instructor/marks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "workbook/text.hpp"

namespace workbook {
namespace {

Verdict verdict_for(const LabMark& lab, const std::string& stage) {
  if (!lab.has_file()) return {stage, Status::failed, lab.receipt.cause, lab.receipt.message};
  for (const Verdict& verdict : lab.result.verdicts) {
    if (verdict.stage == stage && lab.result.source_digest == lab.receipt.digest) return verdict;
  }
  return {stage, Status::skipped, "not_graded", "this has not been graded yet"};
}

std::string indented(const std::string& text, const std::string& margin) {
  std::string lines;
  for (const std::string& line : split_lines(printable(text))) lines += margin + line + '\n';
  return lines;
}

std::string out_of(const Points& points) {
  return fmt::format("{} of {}", points.text(), rounded_points(points.possible));
}

}  // namespace

double rounded_points(double points) { return std::round(points * 1e6) / 1e6; }

Points& Points::operator+=(const Points& more) {
  earned += more.earned;
  to_review += more.to_review;
  possible += more.possible;
  return *this;
}

std::string Points::text() const {
  if (to_review == 0) return fmt::format("{}", rounded_points(earned));
  return fmt::format("{} (+{} to review)", rounded_points(earned), rounded_points(to_review));
}

Marks marks_of(const Gradebook& book, const Scheme& scheme, const std::string& student) {
  const std::optional<Intake> intake = book.intake(student);
  if (!intake) throw Error(Exit::bad_usage, shown(book.folder_of(student)) + " is missing");
  Marks marks{*intake};
  for (const GradedLab& lab : scheme) {
    LabMark mark{&lab, marks.intake.labs[lab.name]};
    if (mark.has_file()) mark.result = book.result(student, lab.name).value_or(LabResult{});
    for (const GradedStage& stage : lab.stages) {
      const Verdict verdict = verdict_for(mark, stage.name);
      const Points points{verdict.passed() ? stage.points : 0, verdict.decided() ? 0 : stage.points,
                          stage.points};
      mark.stages.push_back({verdict, points});
      mark.points += points;
    }
    marks.total += mark.points;
    marks.labs.push_back(mark);
  }
  return marks;
}

std::string explain(const Verdict& verdict) {
  std::string text = printable(verdict.summary()) + '\n';
  if (!verdict.output.empty()) text += "Your code printed:\n" + indented(verdict.output, "| ");
  return text;
}

std::string explain(const LabMark& lab) {
  if (!lab.has_file()) {
    return fmt::format("Not graded ({}): {}.\n", lab.receipt.cause, printable(lab.receipt.message));
  }
  if (!lab.result.compile_errors.empty()) {
    return fmt::format("{} does not compile:\n{}", lab.receipt.path,
                       indented(lab.result.compile_errors, "| "));
  }
  std::string device = "real hardware";
  for (const StageMark& stage : lab.stages) {
    if (!stage.verdict.device.empty()) device = printable(stage.verdict.device);
  }
  return fmt::format("Checked {} on {}.\n", lab.receipt.path,
                     lab.lab->backend == "sim" ? "the simulator; its times are simulated" : device);
}

std::string feedback_for(const Marks& marks) {
  const Intake& intake = marks.intake;
  std::string text =
      fmt::format("GPU Timing Labs: feedback for {}{}\nTotal: {}\n", intake.id,
                  intake.name.empty() ? "" : " (" + intake.name + ")", out_of(marks.total));
  for (const std::string& note : intake.notes) text += "Note: " + printable(note) + ".\n";
  for (const LabMark& lab : marks.labs) {
    text += fmt::format("\n{}: {}\n{}", lab.lab->name, out_of(lab.points),
                        indented(explain(lab), "  "));
    if (!lab.has_file() || !lab.result.compile_errors.empty()) continue;
    for (const StageMark& stage : lab.stages) {
      text += fmt::format("  {}: {}\n{}", stage.verdict.stage, out_of(stage.points),
                          indented(explain(stage.verdict), "    "));
    }
  }
  return text;
}

}  // namespace workbook
