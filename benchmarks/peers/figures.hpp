// What the benchmark's programs share. Each prints lines of `name figure value`, in seconds, bytes
// a second or counts, for side_by_side.py to read.
#pragma once

#include <functional>
#include <gputime/device.hpp>
#include <iomanip>
#include <iostream>
#include <string>

inline void print_figure(const std::string& name, const std::string& figure, double value) {
  std::cout << name << ' ' << figure << ' ' << std::setprecision(9) << value << std::endl;
}

/// Names the device, runs `body` and returns the exit code.
inline int print_figures(const std::function<void()>& body) {
  try {
    const gputime::DeviceFacts device = gputime::current_device_facts();
    std::cout << "# " << device.name << '\n';
    body();
    return 0;
  } catch (const gputime::NoDevice& error) {
    std::cerr << error.what() << '\n';
    return 77;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
