#include "workbook/student/prediction.hpp"

#include <fmt/format.h>

#include "workbook/terminal.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

std::optional<std::string> measure_truth(const Workspace& workspace, const Lab& lab, int device,
                                         const Environment& environment) {
  const ScratchFolder scratch(workspace.scratch());
  const fs::path program = scratch.path() / lab.name;
  if (!build_lab_program(workspace, lab.name, lab.source, program).succeeded) return std::nullopt;
  show_progress("Running your program, for the truth behind your prediction");
  const Outcome run =
      run_captured({.arguments = {program, "--format", "json", "--device", std::to_string(device)},
                    .environment = environment,
                    .output_limit = 64 << 20,
                    .separate_errors = true});
  show_progress("");
  return figure_in_run(run.output, lab.prediction->figure);
}

}  // namespace

void show_prediction(const Workspace& workspace, const Standing& standing, int device,
                     const Environment& environment) {
  const Lab& lab = standing.lab;
  Guess guess = standing.guess;
  if (!lab.prediction || guess.value.empty()) return;
  if (guess.truth.empty() && standing.finished()) {
    guess.truth = measure_truth(workspace, lab, device, environment).value_or("");
    update_progress(workspace,
                    [&](Progress& progress) { progress.labs[lab.name].guess.truth = guess.truth; });
  }
  const char* missing = standing.finished() ? "your program didn't print that figure here"
                                            : "shown here once the lab passes";
  fmt::print("{}  You predicted  {}{}\n  The truth      {}\n",
             wrapped(lab.prediction->question, 0, text_width()),
             styled(Style::bold, printable(guess.value)),
             guess.before_first_run ? "" : " (after your first run)",
             guess.truth.empty() ? missing : styled(Style::bold, printable(guess.truth)));
}

}  // namespace workbook
