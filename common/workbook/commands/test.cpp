#include <fmt/format.h>

#include "workbook/build.hpp"
#include "workbook/command.hpp"
#include "workbook/parallel.hpp"
#include "workbook/terminal.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

bool asks_for(const char* wanted, const Arguments& arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const bool label = arguments[i - 1] == "-L" || arguments[i - 1] == "--label-regex";
    if (label && contains(arguments[i], wanted)) return true;
  }
  return false;
}

/// Given two -LE, ctest leaves out only what matches both, so ours joins the user's.
Arguments without_long_tests(Arguments arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (arguments[i - 1] != "-LE" && arguments[i - 1] != "--label-exclude") continue;
    arguments[i] += "|^(attempts|slow)$";
    return arguments;
  }
  return under({"-LE", "^(attempts|slow)$"}, arguments);
}

class Test : public Command {
  void declare(Options& options) override {
    options.machine(machine_);
    for_ctest_ = &options.passed_on("and any other flags go to ctest, as in -L unit", true);
  }

  Exit run(const Workspace& workspace) override {
    const Environment environment = machine_environment(workspace, machine_);
    const bool attempts = asks_for("attempts", *for_ctest_);
    const bool long_tests = attempts || asks_for("slow", *for_ctest_);
    std::vector<std::string> targets{"course"};
    if (attempts) targets.emplace_back("attempts");
    for (const Lab& lab : all_labs(workspace)) {
      if (const auto reason = why_unavailable(workspace, lab)) {
        fmt::print(stderr, "Leaving out {}: {}\n", lab.name, *reason);
      } else if (!lab.edited()) {  // a student's file may not compile, and that is no fault of ours
        targets.insert(targets.end(), {lab.name, lab.name + "_check"});
      }
    }
    build_or_throw(workspace, targets);

    const Arguments ctest{workspace.ctest,      "--test-dir", workspace.build,
                          "--no-tests=error",   "--parallel", std::to_string(usable_cores()),
                          "--output-on-failure"};
    const FileLock lock(workspace.build / ".test-lock", "Waiting for another ./lab test...");
    const bool passed =
        run_in_foreground(
            {.arguments = under(ctest, long_tests ? *for_ctest_ : without_long_tests(*for_ctest_)),
             .environment = environment})
            .succeeded();
    fmt::print(
        "\n{} {}.\nThis checked the course itself, not your work. For that, use {}\n",
        passed ? styled(Style::green, "The tests passed") : styled(Style::red, "The tests failed"),
        workspace.simulated() ? "on the simulator" : "on a real GPU", workspace.command("check N"));
    return passed ? Exit::passed : Exit::failed;
  }

  std::string machine_;
  const Arguments* for_ctest_ = nullptr;
};

const Registration<Test> test_command("test", Audience::everyone,
                                      "Build everything and test the course itself");

}  // namespace
}  // namespace workbook
