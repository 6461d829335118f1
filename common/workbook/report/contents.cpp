#include "workbook/report/contents.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "workbook/doctor/examination.hpp"
#include "workbook/student/progress.hpp"
#include "workbook/terminal.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

void add_run(const Workspace& workspace, const Lab& lab, const CheckRequest& request,
             ReportedLab& reported) {
  const std::string target = lab.name + (reported.solution ? "_solution" : "");
  const ScratchFolder scratch(workspace.scratch());
  const fs::path program = scratch.path() / target;
  const Built built =
      build_lab_program(workspace, target, reported.solution ? lab.solution : lab.source, program);
  if (!built.succeeded) {
    reported.run_problem = built.first_error();
    return;
  }
  show_progress("Running " + target);
  const Outcome run = run_captured(
      {.arguments = {program, "--format", "json", "--device", std::to_string(request.device)},
       .environment = request.environment,
       .output_limit = 64 << 20,
       .separate_errors = true});
  show_progress("");
  try {
    reported.run = frame::report_from_json(run.output);
  } catch (const std::invalid_argument&) {
    reported.run_problem = "the program printed no figures. " + printable(trimmed(run.errors));
  }
}

ReportedLab gather_lab(const Workspace& workspace, const Lab& lab, const CheckRequest& request) {
  const CheckResult result = check_lab(workspace, lab, request);
  ReportedLab reported{.name = lab.name,
                       .title = lab.title,
                       .solution = request.whose == Whose::solution,
                       .backend = result.backend,
                       .device = result.device(),
                       .seed = result.seed};
  for (const Verdict& verdict : result.verdicts) {
    reported.stages.push_back(
        {verdict.stage, lab.stage(verdict.stage).title, std::string(name_of(verdict.status)),
         verdict.message,
         verdict.timeline.empty() ? frame::Trace{} : frame::trace_from_json(verdict.timeline)});
  }
  if (result.built.succeeded) add_run(workspace, lab, request, reported);
  if (reported.solution) return reported;

  if (lab.prediction) reported.question = lab.prediction->question;
  const Guess guess = load_progress(workspace).of(lab).guess;
  if (!guess.value.empty()) {
    reported.prediction = guess.value + (guess.before_first_run ? "" : " (after the first run)");
    if (!guess.truth.empty()) reported.prediction += "; the truth: " + guess.truth;
  }
  if (const fs::path answers = lab.folder / "answers.md"; fs::exists(answers)) {
    reported.answers = normalised(read_file(answers));
  }
  return reported;
}

}  // namespace

ReportContents gather_report(const Workspace& workspace, const std::vector<Lab>& labs,
                             const CheckRequest& request) {
  ReportContents contents;
  contents.date = fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(std::time(nullptr)));
  for (const Diagnosis& fact : diagnose(examine_machine(workspace))) {
    contents.machine.emplace_back(fact.topic, fact.found);
  }
  for (const Lab& lab : labs) contents.labs.push_back(gather_lab(workspace, lab, request));
  return contents;
}

}  // namespace workbook
