#pragma once

#include <termios.h>

#include <chrono>

namespace workbook {

/// Reads single keys, with no Enter and no echo, and puts the terminal back as it was.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// False with no terminal, and in a background job.
  bool present() const { return present_; }
  /// Waits up to `time` for a key; 0 if none came.
  char wait_for_key(std::chrono::milliseconds time) const;

 private:
  termios original_{};
  bool present_;
};

}  // namespace workbook
