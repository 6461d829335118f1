#include <fmt/format.h>

#include <cstring>

#include "workbook/build.hpp"
#include "workbook/command.hpp"
#include "workbook/recipe.hpp"

namespace workbook {
namespace {

class Try : public Command {
  void declare(Options& options) override {
    options.required("file", file_, "A CUDA source file with a main()");
    options.machine(machine_);
    arguments_ = &options.passed_on("go to your program");
  }

  Exit run(const Workspace& workspace) override {
    const fs::path source = fs::absolute(file_).lexically_normal();
    read_file(source);  // a missing file is bad usage, not a compile error
    Environment environment = machine_environment(workspace, machine_);
    build_or_throw(workspace, {"try_harness"});

    const ScratchFolder scratch(workspace.scratch());
    const fs::path program = scratch.path() / "program";
    const Built built = Recipe(workspace, "try").cook(source, scratch.path(), program);
    show_diagnostics(built);
    if (!built.succeeded) throw Error(Exit::failed, file_ + " doesn't compile");

    if (workspace.simulated()) {
      environment["GPUSIM_REAL_CPU_TIME"] = "1";
      fmt::print(stderr, "Simulated: the times below come from a model, not from a GPU.\n");
    }
    const Outcome outcome =
        run_in_foreground({.arguments = under({program}, *arguments_), .environment = environment});
    if (outcome.signal != 0) {
      throw Error(Exit::failed, fmt::format("{} crashed: {}", file_, strsignal(outcome.signal)));
    }
    // The program's own codes could be mistaken for ours.
    if (outcome.exit_code != 0) {
      throw Error(Exit::failed,
                  fmt::format("{} ended with exit code {}", file_, outcome.exit_code));
    }
    return Exit::passed;
  }

  std::string file_, machine_;
  const Arguments* arguments_ = nullptr;
};

const Registration<Try> try_command("try", Audience::everyone,
                                    "Build and run any single CUDA file");

}  // namespace
}  // namespace workbook
