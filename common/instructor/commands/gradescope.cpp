#include "instructor/grader.hpp"
#include "instructor/marks.hpp"
#include "workbook/command.hpp"

namespace workbook {
namespace {

/// What run_autograder calls. Gradescope's containers allow no bubblewrap, so the code runs as the
/// user nobody, whom setup.sh has shut out of the autograder's folder.
class Gradescope : public Command {
  void declare(Options& options) override {
    options.required("folder", folder_, "The folder with source, submission and results");
    options.number("--seconds", seconds_, 1, 3600, "How long all of it may take");
  }

  Exit run(const Workspace& workspace) override {
    constexpr std::size_t memory_limit = 600 << 20;  // of the container's 768 MB
    const fs::path folder = fs::absolute(folder_);
    const std::vector<Lab> labs = all_labs(workspace);
    const Scheme scheme = read_scheme(workspace, labs, weights_file(workspace, {}));
    const Student student{
        gradescope_student(folder / "submission_metadata.json"), "", {folder / "submission"}};
    const ScratchFolder scratch;
    const Gradebook book(scratch.path());
    grade_students(workspace, labs, scheme, {student}, Secret(workspace, folder / "source/secret"),
                   {.sandbox = {.bubblewrap = false, .memory_limit = memory_limit},
                    .deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds_)},
                   book);
    write_file(folder / "results/results.json",
               marks_for_gradescope(marks_of(book, scheme, student.id)));
    return Exit::passed;
  }

  std::string folder_;
  int seconds_ = 540;
};

const Registration<Gradescope> gradescope_command("gradescope", Audience::hidden,
                                                  "Grade one submission inside Gradescope");

}  // namespace
}  // namespace workbook
