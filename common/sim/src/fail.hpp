#pragma once

#include <string>

namespace sim {

/// Ends the program with one line and exit code 70: the simulator can't go on truthfully.
[[noreturn]] void give_up(const std::string& reason);

/// Ends the program with one line and exit code 2: a setting is wrong.
[[noreturn]] void refuse_setting(const std::string& reason);

/// Prints one line about the run on standard error.
void note(const std::string& text);

}  // namespace sim
