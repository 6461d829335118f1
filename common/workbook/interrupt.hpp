// Ctrl-C becomes an exception, so that children are stopped and scratch folders removed.
#pragma once

#include <chrono>

namespace workbook {

/// Not a std::exception, so that code which handles errors lets it through.
struct Interrupted {
  int signal;
};

/// From now on the first SIGINT, SIGTERM or SIGHUP is only noted. A second one ends the program.
void note_interrupts();
bool interrupted();
void throw_if_interrupted();

/// Sleeps, and throws if an interrupt came.
void pause_for(std::chrono::milliseconds time);

}  // namespace workbook
