#include "workbook/command.hpp"
#include "workbook/student/guide.hpp"

namespace workbook {
namespace {

class List : public Command {
  Exit run(const Workspace& workspace) override {
    print_course(workspace);
    return Exit::passed;
  }
};

const Registration<List> list_command("list", Audience::students,
                                      "Show your progress, stage by stage, in the suggested order");

}  // namespace
}  // namespace workbook
