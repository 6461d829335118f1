// The outcome of the one stage that a check program's process checks.
#pragma once

#include <cstdint>
#include <string>

namespace frame {

struct Verdict {
  std::string status;  // "passed", "failed", "skipped" or "inconclusive"
  std::string cause;
  std::string message;
};

/// Runs the invariants of `stage`, and stops at the first that doesn't hold.
Verdict check_stage(const std::string& stage, std::uint64_t seed);

}  // namespace frame
