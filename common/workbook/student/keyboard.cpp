#include "workbook/student/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include "workbook/interrupt.hpp"

namespace workbook {

Keyboard::Keyboard()
    : present_(tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &original_) == 0) {}

Keyboard::~Keyboard() {
  if (present_) tcsetattr(STDIN_FILENO, TCSANOW, &original_);
}

char Keyboard::wait_for_key(std::chrono::milliseconds time) const {
  if (!present_) {
    pause_for(time);
    return 0;
  }
  // Set each time, because the shell puts its own settings back after Ctrl-Z.
  termios single_keys = original_;
  single_keys.c_lflag &= ~(ICANON | ECHO);
  single_keys.c_cc[VMIN] = 1;
  single_keys.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &single_keys);

  pollfd input{STDIN_FILENO, POLLIN, 0};
  const bool ready = poll(&input, 1, static_cast<int>(time.count())) > 0;
  throw_if_interrupted();
  char key = 0;
  if (ready && read(STDIN_FILENO, &key, 1) != 1) return 'q';  // the terminal has gone
  return key;
}

}  // namespace workbook
