#include "instructor/reports.hpp"

#include <fmt/format.h>

#include <frame/csv.hpp>
#include <fstream>

#include "instructor/marks.hpp"
#include "instructor/names.hpp"
#include "instructor/summary.hpp"
#include "workbook/interrupt.hpp"
#include "workbook/student/hand_in.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

/// A file that grows a student at a time, and takes its place only when it is whole.
class Draft {
 public:
  explicit Draft(fs::path file) : file_(std::move(file)) {
    fs::create_directories(file_.parent_path());
    stream_.open(draft(), std::ios::binary);
  }
  void add(const std::string& text) { stream_ << text; }
  void add_row(std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = frame::csv_cell(cell);
    add(joined(cells, ",") + '\n');
  }
  void finish() {
    stream_.close();
    if (!stream_) throw Error(Exit::bad_usage, "can't write " + shown(file_));
    fs::rename(draft(), file_);
  }

 private:
  fs::path draft() const { return file_.string() + ".part"; }

  fs::path file_;
  std::ofstream stream_;
};

void add_review_rows(Draft& review, const Marks& marks) {
  const std::string& id = marks.intake.id;
  if (!marks.intake.roster_problem.empty()) {
    review.add_row({id, "", "", "", "roster", marks.intake.roster_problem});
  }
  for (const LabMark& lab : marks.labs) {
    const Receipt& receipt = lab.receipt;
    if (!lab.has_file() && receipt.cause != "missing" && receipt.cause != "nothing_handed_in") {
      review.add_row({id, lab.lab->name, "", Points{lab.points.possible}.text(), receipt.cause,
                      receipt.message});
    }
    for (const StageMark& stage : lab.stages) {
      if (stage.points.to_review == 0) continue;
      review.add_row({id, lab.lab->name, stage.verdict.stage, Points{stage.points.to_review}.text(),
                      stage.verdict.cause, printable(stage.verdict.message)});
    }
  }
}

/// A file for each question, so that one question is marked for the whole class at a sitting.
void gather_answers(const Gradebook& book, const GradedLab& lab,
                    const std::vector<std::string>& students) {
  const fs::path folder = book.folder() / "answers" / lab.name;
  std::vector<Draft> pages;
  pages.emplace_back(folder / "unnumbered.txt").add("Text that is under no question's number\n");
  for (const std::string& question : lab.questions) {
    const std::size_t number = pages.size();
    pages.emplace_back(folder / fmt::format("question_{}.txt", number))
        .add(fmt::format("{}. {}\n", number, question));
  }
  for (const std::string& student : students) {
    const fs::path file = book.file_of(student, lab.name, answers_file_name);
    const std::vector<std::string> answers =
        numbered_parts(read_if_present(file), lab.questions.size());
    for (std::size_t number = 0; number < pages.size(); ++number) {
      if (number == 0 && answers[0].empty()) continue;
      // Indented, so that no answer can pass for another student's heading.
      const std::string answer = answers[number].empty() ? "(no answer)" : answers[number];
      pages[number].add(fmt::format("\n== {}\n{}", student, wrapped(printable(answer), 4, 100)));
    }
  }
  for (Draft& page : pages) page.finish();
}

/// Feedback from an earlier run, for someone who has since been renamed, must not go out.
void remove_other_feedback(const fs::path& folder, const std::vector<std::string>& students) {
  fs::create_directories(folder);
  std::set<fs::path> files(fs::directory_iterator(folder), {});
  for (const std::string& student : students)
    files.erase(folder / (file_name_for(student) + ".txt"));
  for (const fs::path& file : files) {
    if (file.extension() == ".txt" && read_file(file).starts_with("GPU Timing Labs: feedback")) {
      fs::remove(file);
    }
  }
}

}  // namespace

std::string write_reports(const Gradebook& book, const GradingRun& run) {
  Draft grades(book.folder() / "grades.csv");
  Draft json(book.folder() / "grades.json");
  Draft review(book.folder() / "review.csv");
  std::vector<std::string> header{"student"};
  for (const GradedLab& lab : run.scheme) header.push_back(lab.name);
  grades.add_row(under(header, {"total"}));
  json.add("{\"schema\": 1, \"students\": [\n");
  review.add_row({"student", "lab", "stage", "points", "cause", "message"});

  Summary summary;
  for (const std::string& student : run.students) {
    throw_if_interrupted();
    const Marks marks = marks_of(book, run.scheme, student);
    std::vector<std::string> row{student};
    for (const LabMark& lab : marks.labs) row.push_back(lab.points.text());
    grades.add_row(under(row, {marks.total.text()}));
    json.add((&student == &run.students.front() ? "" : ",") + marks_as_json(marks));
    add_review_rows(review, marks);
    write_if_changed(book.folder() / "feedback" / (file_name_for(student) + ".txt"),
                     feedback_for(marks));
    summary.add(marks);
  }
  json.add("]}\n");
  for (Draft* draft : {&grades, &json, &review}) draft->finish();
  remove_other_feedback(book.folder() / "feedback", run.students);
  for (const GradedLab& lab : run.scheme) gather_answers(book, lab, run.students);
  write_file(book.folder() / "summary.txt", summary.text());
  book.save(run);
  return summary.text();
}

}  // namespace workbook
