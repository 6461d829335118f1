// Replaces the C library's clocks and sleeps with virtual ones, which carries std::chrono and
// std::this_thread along. That corrupts timing for anything else in the process, so this is a
// library of its own, linked only into programs that run on the simulated device.
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <sim/kernel_thread.hpp>

#include "host_time.hpp"
#include "kernel_run.hpp"

namespace {

using sim::Nanoseconds;

constexpr Nanoseconds second = 1'000'000'000;

// The calendar is virtual too, so that a run repeats exactly. It starts on 1 January 2025.
constexpr Nanoseconds calendar_offset = 1'735'689'600 * second;

Nanoseconds read(clockid_t clock) {
  switch (clock) {
    case CLOCK_PROCESS_CPUTIME_ID:
      return sim::read_clock(sim::Clock::process_cpu);
    case CLOCK_THREAD_CPUTIME_ID:
      return sim::read_clock(sim::Clock::thread_cpu);
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
      return sim::read_clock(sim::Clock::monotonic) + calendar_offset;
    default:
      return sim::read_clock(sim::Clock::monotonic);
  }
}

bool is_valid(const timespec& time) {
  return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < second;
}

int sleep_on(clockid_t clock, bool until, const timespec& time) {
  if (!is_valid(time)) return EINVAL;
  const Nanoseconds from = until ? read(clock) : 0;
  const time_t seconds = time.tv_sec - from / second;
  const Nanoseconds rest = time.tv_nsec - from % second;
  sim::sleep_for(sim::nanoseconds(static_cast<double>(seconds) * 1e9 + static_cast<double>(rest)));
  return 0;
}

bool is_free(pthread_mutex_t* mutex) {
  return pthread_mutex_trylock(mutex) == 0 && pthread_mutex_unlock(mutex) == 0;
}

// LeakSanitizer yields as the process ends, with the heap locked. Simulating that would allocate,
// and so never return.
bool process_is_ending = false;
[[gnu::destructor]] void note_the_end() { process_is_ending = true; }

}  // namespace

extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const Nanoseconds now = read(clock);
  *time = {now / second, now % second};
  return 0;
}

int gettimeofday(timeval* time, void* /*zone*/) noexcept {
  const Nanoseconds now = read(CLOCK_REALTIME);
  *time = {now / second, now % second / 1000};
  return 0;
}

int timespec_get(timespec* time, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

time_t time(time_t* result) noexcept {
  const time_t now = read(CLOCK_REALTIME) / second;
  if (result != nullptr) *result = now;
  return now;
}

// In a kernel, this name means the SM's cycle counter.
clock_t clock() noexcept {
  if (sim::in_kernel()) return sim::device_cycles();
  return read(CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC);
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* /*left*/) {
  return sleep_on(clock, (flags & TIMER_ABSTIME) != 0, *time);
}

int nanosleep(const timespec* time, timespec* /*left*/) {
  const int error = sleep_on(CLOCK_MONOTONIC, false, *time);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

int usleep(useconds_t microseconds) {
  sim::sleep_for(Nanoseconds{microseconds} * 1000);
  return 0;
}

unsigned sleep(unsigned seconds) {
  sim::sleep_for(sim::nanoseconds(seconds * 1e9));
  return 0;
}

int sched_yield() noexcept {
  if (process_is_ending) return static_cast<int>(syscall(SYS_sched_yield));
  sim::yield();
  return 0;
}

// A worker can lose its turn while it holds a lock. One that really blocked on that lock would
// keep the turn for ever.
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  int status = pthread_mutex_trylock(mutex);
  for (; status == EBUSY && sim::takes_turns(); status = pthread_mutex_trylock(mutex)) {
    sim::block_until([mutex] { return is_free(mutex); });
  }
  constexpr timespec far_future{time_t{1} << 33, 0};
  return status == EBUSY ? pthread_mutex_timedlock(mutex, &far_future) : status;
}
}
