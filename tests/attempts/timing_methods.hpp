// Right ways to time something, for attempts whose interest lies elsewhere.
#pragma once

#include <chrono>
#include <gputime/event.hpp>
#include <gputime/samples.hpp>

using Clock = std::chrono::steady_clock;
using gputime::Duration;

template <class Work>
Duration by_host_clock(Work work) {
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const auto start = Clock::now();
  work();
  GPUTIME_CHECK(cudaDeviceSynchronize());
  return Clock::now() - start;
}

template <class Work>
Duration by_events(Work work, cudaStream_t stream = nullptr) {
  const gputime::Event start;
  const gputime::Event stop;
  GPUTIME_CHECK(cudaEventRecord(start, stream));
  work();
  GPUTIME_CHECK(cudaEventRecord(stop, stream));
  GPUTIME_CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return gputime::Milliseconds(milliseconds);
}

template <class TimeOnce>
gputime::Samples repeat(int count, TimeOnce time_once) {
  gputime::Samples times;
  for (int i = 0; i < count; ++i) times.add(time_once());
  return times;
}
