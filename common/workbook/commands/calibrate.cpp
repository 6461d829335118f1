#include <fmt/format.h>

#include <frame/json_file.hpp>

#include "workbook/build.hpp"
#include "workbook/command.hpp"

namespace workbook {
namespace {

class Calibrate : public Command {
  void declare(Options& options) override {
    options.text("--out", out_, "Where to write the description (default " + out_ + ")");
    options.device(device_);
  }

  Exit run(const Workspace& workspace) override {
    frame::require_room_for_json("--out", out_);
    build_or_throw(workspace, {"calibrate_machine"});
    const Outcome outcome =
        run_in_foreground({.arguments = {workspace.program("calibrate_machine"), "--out", out_,
                                         "--device", std::to_string(device_)}});
    if (outcome.signal != 0) throw Error(Exit::failed, "the calibration crashed");
    if (outcome.succeeded()) {
      fmt::print("To simulate this machine anywhere, add --machine {} to run, check or try.\n",
                 out_);
    }
    return static_cast<Exit>(outcome.exit_code);
  }

  std::string out_ = "machine.json";
  int device_ = 0;
};

const Registration<Calibrate> calibrate_command(
    "calibrate", Audience::instructors, "Measure this GPU, so that the simulator can imitate it");

}  // namespace
}  // namespace workbook
