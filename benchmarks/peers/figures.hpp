// What the benchmark's programs share. Each prints lines of `name figure value`, in seconds, bytes
// a second or counts, for side_by_side.py to read.
#pragma once

#include <functional>
#include <gputime/device.hpp>
#include <iomanip>
#include <iostream>
#include <string>

#include "../exit_code.hpp"

inline void print_figure(const std::string& name, const std::string& figure, double value) {
  std::cout << name << ' ' << figure << ' ' << std::setprecision(9) << value << std::endl;
}

/// Names the device, runs `body` and returns the exit code.
inline int print_figures(const std::function<void()>& body) {
  return exit_code_of([&](const gputime::DeviceFacts& device) {
    std::cout << "# " << device.name << '\n';
    body();
  });
}
