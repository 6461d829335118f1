#include "fiber.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdlib>
#include <vector>

#include "fail.hpp"
#include "watchdog.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define __sanitizer_start_switch_fiber(saved, bottom, size) ((void)(saved))
#define __sanitizer_finish_switch_fiber(saved, bottom, size) ((void)(saved))
#define __asan_unpoison_memory_region(address, size)
#endif

namespace sim::fiber {
namespace {

constexpr std::size_t stack_bytes = 2 << 20;  // A card allows a thread 512 KiB.
constexpr std::size_t guard_bytes = 64 << 10;

struct Fiber {
  ucontext_t context{};
  ucontext_t caller{};
  void* stack = nullptr;
  const void* caller_stack = nullptr;
  std::size_t caller_stack_bytes = 0;
  Action body;
  bool busy = false;
  bool needs_context = true;
};

thread_local Fiber* running = nullptr;

// A fiber may pause on one worker's thread and go on under another's. The compiler doesn't know
// that, and must not keep the address of a thread-local variable across the switch.
[[gnu::noinline]] Fiber* current() {
  asm volatile("");
  return running;
}

void switch_context(ucontext_t& from, const ucontext_t& to) {
#ifdef __SANITIZE_ADDRESS__
  // Its own swapcontext prints a warning, and forgets what it knew of the stack.
  volatile bool came_back = false;
  getcontext(&from);
  if (came_back) return;
  came_back = true;
  setcontext(&to);
#else
  swapcontext(&from, &to);
#endif
}

void return_to_caller(Fiber& fiber) {
  void* saved = nullptr;
  __sanitizer_start_switch_fiber(&saved, fiber.caller_stack, fiber.caller_stack_bytes);
  switch_context(fiber.context, fiber.caller);
  __sanitizer_finish_switch_fiber(saved, &fiber.caller_stack, &fiber.caller_stack_bytes);
}

void serve() {
  Fiber& fiber = *current();
  __sanitizer_finish_switch_fiber(nullptr, &fiber.caller_stack, &fiber.caller_stack_bytes);
  for (;;) {
    fiber.body();
    fiber.busy = false;
    return_to_caller(fiber);
  }
}

void resume(Fiber& fiber) {
  void* saved = nullptr;
  running = &fiber;
  watchdog::note_progress();
  watchdog::in_fiber.store(true, std::memory_order_relaxed);
  __sanitizer_start_switch_fiber(&saved, fiber.stack, stack_bytes);
  switch_context(fiber.caller, fiber.context);
  __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  running = nullptr;
  watchdog::in_fiber.store(false, std::memory_order_relaxed);
  if (!fiber.busy) fiber.body = nullptr;
}

Fiber& idle_fiber() {
  static auto& all = *new std::vector<Fiber*>;
  for (Fiber* fiber : all) {
    if (!fiber->busy) return *fiber;
  }
  void* memory = mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) give_up("there is no memory left to run another kernel");
  mprotect(memory, guard_bytes, PROT_NONE);
  all.push_back(new Fiber);
  all.back()->stack = static_cast<char*>(memory) + guard_bytes;
  return *all.back();
}

void make_context(Fiber& fiber) {
  __asan_unpoison_memory_region(fiber.stack, stack_bytes);
  getcontext(&fiber.context);
  fiber.context.uc_stack.ss_sp = fiber.stack;
  fiber.context.uc_stack.ss_size = stack_bytes;
  makecontext(&fiber.context, serve, 0);
  fiber.needs_context = false;
}

}  // namespace

void start(Action body) {
  Fiber& fiber = idle_fiber();
  if (fiber.needs_context) make_context(fiber);
  fiber.body = std::move(body);
  fiber.busy = true;
  resume(fiber);
}

bool inside() { return current() != nullptr; }

void pause(const std::function<void(Action resume)>& arrange) {
  Fiber* const fiber = current();
  arrange([fiber] { resume(*fiber); });
  return_to_caller(*fiber);
}

void pause_until(Nanoseconds time) {
  pause([time](Action resume) { timeline().at(time, std::move(resume)); });
}

void abandon() {
  Fiber& fiber = *current();
  fiber.busy = false;
  fiber.needs_context = true;
  return_to_caller(fiber);
  std::abort();
}

}  // namespace sim::fiber
