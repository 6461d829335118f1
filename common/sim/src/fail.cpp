#include "fail.hpp"

#include <cstdio>
#include <cstdlib>
#include <sim/kernel_thread.hpp>

namespace sim {
namespace {

// Not exit(): destructors would call the runtime, which is in the middle of something.
[[noreturn]] void end_with(int code, const std::string& line) {
  // A stuck thread may hold the lock of standard output.
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  std::fprintf(stderr, "%s\n", line.c_str());
  std::_Exit(code);
}

}  // namespace

void give_up(const std::string& reason) { end_with(70, "simulator: " + reason); }

void refuse_setting(const std::string& reason) { end_with(2, reason); }

void note(const std::string& text) { std::fprintf(stderr, "note: %s\n", text.c_str()); }

void not_simulated(const char* feature) {
  give_up(std::string(feature) + " is not simulated; this program needs a real GPU");
}

}  // namespace sim
