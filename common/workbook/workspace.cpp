#include "workbook/workspace.hpp"

#include <fmt/format.h>

#include "workbook/build.hpp"
#include "workbook/error.hpp"
#include "workbook/text.hpp"

namespace workbook {

Workspace Workspace::of_build(const fs::path& build) {
  const auto lines = split_lines(read_file(build / "workspace.txt"));
  return {lines.at(0), build, lines.at(1), lines.at(2), lines.at(3), lines.at(4)};
}

std::string Workspace::command(const std::string& words) const {
  std::string launcher = shown(root / "lab");
  if (!contains(launcher, "/")) launcher = "./" + launcher;
  if (launcher.find_first_of(" '\"$&()*;<>?\\`|") != std::string::npos) {
    launcher = "'" + replaced(launcher, "'", R"('\'')") + "'";
  }
  return trimmed(launcher + " " + words);
}

bool provide_packages(const Workspace& workspace, const std::string& group) {
  const bool known = fs::exists(workspace.build / fmt::format("has-{}-packages", group));
  const fs::path script = workspace.root / "common/workbook/launcher/packages.sh";
  const FileLock lock = lock_build(workspace);
  if (!run_in_foreground({.arguments = {script, workspace.build, group}}).succeeded()) return false;
  if (known) return true;
  const Outcome configured = run_captured({.arguments = {workspace.cmake, workspace.build}});
  if (!configured.succeeded()) throw Error(Exit::failed, "CMake failed:\n" + configured.output);
  return true;
}

Environment machine_environment(const Workspace& workspace, const std::string& machine) {
  if (machine.empty()) return {};
  if (!workspace.simulated()) {
    throw Error(Exit::bad_usage, "--machine describes a simulated device; it needs --backend sim");
  }
  fs::path file = fs::absolute(machine);
  std::error_code none_shipped;
  for (const auto& shipped :
       fs::directory_iterator(workspace.root / "common/sim/machines", none_shipped)) {
    if (!fs::exists(file) && shipped.path().stem() == machine) file = shipped.path();
  }
  build_or_throw(workspace, {"sim_check_machine"});
  const Outcome outcome =
      run_captured({.arguments = {workspace.program("sim_check_machine"), file}});
  if (!outcome.succeeded()) throw Error(Exit::bad_usage, trimmed(outcome.output));
  return {{"GPUSIM_MACHINE", file}};
}

}  // namespace workbook
