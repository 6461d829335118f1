#include <fmt/format.h>

#include <csignal>
#include <frame/errors.hpp>

#include "workbook/command.hpp"
#include "workbook/interrupt.hpp"
#include "workbook/terminal.hpp"

int main(int argc, char** argv) {
  using namespace workbook;
  note_interrupts();
  // Whole lines, so that results and errors stay in order when both go to one file.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  try {
    const fs::path build = fs::canonical("/proc/self/exe").parent_path().parent_path();
    return static_cast<int>(run_command_line({argv + 1, argv + argc}, Workspace::of_build(build)));
  } catch (const Interrupted& interrupt) {
    show_progress("");
    std::raise(interrupt.signal);  // tells a script that runs us to stop too
    return 128 + interrupt.signal;
  } catch (const std::exception& problem) {
    show_progress("");
    fmt::print(stderr, "lab: {}\n", problem.what());
    if (dynamic_cast<const frame::UsageError*>(&problem) != nullptr) return frame::exit_usage;
    const auto* error = dynamic_cast<const Error*>(&problem);
    return static_cast<int>(error != nullptr ? error->code() : Exit::failed);
  }
}
