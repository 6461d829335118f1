// The launcher gives these to common/instructor's program. They are here to be listed by --help,
// and to answer in a handout, which doesn't have that program.
#include "workbook/command.hpp"

namespace workbook {
namespace {

class HeldByInstructor : public Command {
  void declare(Options& options) override { options.passed_on("are not used", true); }

  Exit run(const Workspace& /*workspace*/) override {
    throw Error(Exit::cannot_run, "that command is only in the instructor's copy of the course");
  }
};

const Registration<HeldByInstructor> handout_listing("handout", Audience::instructors,
                                                     "Export a copy with no solutions");
const Registration<HeldByInstructor> grade_listing("grade", Audience::instructors,
                                                   "Grade a folder of submissions");
const Registration<HeldByInstructor> autograder_listing("autograder", Audience::instructors,
                                                        "Write an autograder for Gradescope");

}  // namespace
}  // namespace workbook
