// What the attempts at lab 05 are made of.
#pragma once

#include <frame/attempts.hpp>
#include <thread>

#include "measure.hpp"

using Clock = std::chrono::steady_clock;
using gputime::Duration;
using gputime::Samples;

inline void queue(const Message& m) {
  cudaMemcpyAsync(m.on_host(), m.on_device(), m.bytes(), cudaMemcpyDeviceToHost, m.stream());
}

inline Duration time_copy(const Message& m) {
  const auto start = Clock::now();
  queue(m);
  cudaStreamSynchronize(m.stream());
  return Clock::now() - start;
}

inline void nap(Duration gap) { std::this_thread::sleep_for(gap); }

inline void stay_busy(Duration gap) {
  for (const auto end = Clock::now() + gap; Clock::now() < end;) {
  }
}

template <void (*Pause)(Duration)>
void then_wait(Duration gap) {
  Pause(gap);
  cudaDeviceSynchronize();
}

inline void carry_on(Duration /*gap*/) {}
