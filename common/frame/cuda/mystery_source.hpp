// Each back end has its own way to be a mystery; CMakeLists.txt chooses the file.
#pragma once

#include <frame/mystery.hpp>

namespace frame {

/// Turns the device into the machine that `seed` invents, if it is a device that can change.
void enter_mystery_machine(std::uint64_t seed);

}  // namespace frame
