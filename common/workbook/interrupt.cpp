#include "workbook/interrupt.hpp"

#include <poll.h>

#include <atomic>
#include <csignal>

namespace workbook {
namespace {
std::atomic<int> caught{0};
}

void note_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { caught = signal; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    // Under nohup a hang-up is meant to be ignored.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return caught != 0; }

void throw_if_interrupted() {
  if (interrupted()) throw Interrupted{caught};
}

void pause_for(std::chrono::milliseconds time) {
  poll(nullptr, 0, static_cast<int>(time.count()));  // unlike sleep_for, a signal cuts it short
  throw_if_interrupted();
}

}  // namespace workbook
