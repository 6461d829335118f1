// The attempts that are linked into this program: none, in a student's or a solution's.
#pragma once

#include <string>

namespace frame {

std::string attempts_as_json();
/// Throws UsageError unless `name` is one of the stage's attempts, or is empty and there are none.
void choose_attempt(const std::string& stage, const std::string& name);

}  // namespace frame
