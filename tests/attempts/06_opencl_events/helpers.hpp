// What the attempts at lab 06's stages share.
#pragma once

#include <frame/attempts.hpp>
#include <thread>

#include "measure.hpp"

using namespace std::chrono_literals;
using gputime::Duration;

inline cl_ulong stamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  clGetEventProfilingInfo(event(), which, sizeof nanoseconds, &nanoseconds, nullptr);
  return nanoseconds;
}

/// From the timestamp `from` to the event's END. Does not wait.
inline Duration since(const cl::Event& event, cl_profiling_info from = CL_PROFILING_COMMAND_START) {
  return gputime::Nanoseconds(stamp(event, CL_PROFILING_COMMAND_END) - stamp(event, from));
}

inline cl::Event ended(cl::Event event) {
  event.wait();
  return event;
}

inline cl::Event polled(const cl::CommandQueue& queue, cl::Event event) {
  queue.flush();
  while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE)
    std::this_thread::yield();
  return event;
}

inline cl::Event write(const Numbers& n, const cl::CommandQueue& queue) {
  cl::Event event;
  queue.enqueueWriteBuffer(n.buffer(), CL_FALSE, 0, n.bytes(), n.host(), nullptr, &event);
  return event;
}

inline cl::Event write(const Numbers& n) { return write(n, n.queue()); }

inline cl::Event run(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items) {
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, cl::NullRange, nullptr, &event);
  return event;
}

inline cl::Event scramble(const Numbers& n) { return run(n.queue(), n.scramble(), n.size()); }
