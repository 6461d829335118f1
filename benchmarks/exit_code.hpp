// How a benchmark ends.
#pragma once

#include <functional>
#include <gputime/device.hpp>
#include <iostream>

/// Runs `body` with the current device's facts. Returns 0, 77 with no device, or 1 after an error.
inline int exit_code_of(const std::function<void(const gputime::DeviceFacts&)>& body) try {
  body(gputime::current_device_facts());
  return 0;
} catch (const gputime::NoDevice& error) {
  std::cerr << error.what() << '\n';
  return 77;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
