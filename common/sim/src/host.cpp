#include "host.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <utility>

#include "fail.hpp"
#include "watchdog.hpp"

namespace sim {
namespace {

thread_local HostThread* this_thread = nullptr;

void await_turn(HostThread& thread) {
  while (sem_wait(&thread.turn) != 0) continue;  // A signal came.
}

}  // namespace

Host::Host() {
  last_time_seen = timeline().now();
  read_environment();
}

void Host::read_environment() {
  const char* const setting = std::getenv("GPUSIM_REAL_CPU_TIME");
  if (counts_real_time_ || setting == nullptr || std::string_view(setting) != "1") return;
  counts_real_time_ = true;
  last_real_time = real_time();
}

HostThread* Host::find_thread() {
  if (this_thread == nullptr && gettid() == getpid()) this_thread = &host().main_;
  return this_thread;
}

HostThread& Host::thread() {
  if (HostThread* const found = find_thread()) return *found;
  give_up(
      "CUDA calls and sleeps on a thread of your own are not simulated; "
      "start threads with gputime::run_workers");
}

HostThread& Host::next_to_run() {
  Timeline& line = timeline();
  for (;;) {
    while (line.run_one()) continue;
    Nanoseconds first_deadline = never;
    for (HostThread* thread : threads_) {
      if (thread->deadline <= line.now()) return *thread;
      if (thread->condition != nullptr && (*thread->condition)()) return *thread;
      first_deadline = std::min(first_deadline, thread->deadline);
    }
    if (!line.skip_ahead(first_deadline)) {
      give_up("deadlock: every host thread is waiting, and nothing on a device can finish");
    }
  }
}

void Host::wait(Nanoseconds longest, Waiting how, const Condition* condition) {
  HostThread& self = thread();
  if (self.ahead > 0) spend(std::exchange(self.ahead, 0));
  const Nanoseconds start = timeline().now();
  self.deadline = timeline().after(longest);
  self.condition = condition;
  if (HostThread& next = next_to_run(); &next != &self) {
    sem_post(&next.turn);
    await_turn(self);
  }
  if (how == Waiting::busy) {
    self.cpu_time += timeline().now() - start;
    cpu_time_ += timeline().now() - start;
  }
}

void Host::begin(HostThread& thread) {
  this_thread = &thread;
  await_turn(thread);
}

void Host::end() {
  std::erase(threads_, std::exchange(this_thread, nullptr));
  sem_post(&next_to_run().turn);
}

Host& host() {
  static auto* const instance = new Host;
  return *instance;
}

HostCall::HostCall() {
  HostThread& thread = Host::thread();
  watchdog::note_progress();
  if (host().counts_real_time()) thread.ahead += real_time() - host().last_real_time;
}

HostCall::~HostCall() {
  Host& all = host();
  all.last_time_seen.store(timeline().now(), std::memory_order_relaxed);
  if (all.counts_real_time()) all.last_real_time = real_time();
  watchdog::set_device_busy(!timeline().idle());
}

Nanoseconds real_time(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace sim
