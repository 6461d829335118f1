// What the attempts at lab 07's stages share.
#pragma once

#include <frame/attempts.hpp>
#include <gputime/stream.hpp>

#include "measure.hpp"

using Clock = std::chrono::steady_clock;
using gputime::Duration;

template <class Work>
Duration time_of(Work work) {
  const auto start = Clock::now();
  work();
  return Clock::now() - start;
}

inline void run_kernel(const Job& job, unsigned blocks) {
  job.launch(blocks);
  cudaDeviceSynchronize();
}

inline Duration by_host_clock(const Job& job, unsigned blocks) {
  return time_of([&] { run_kernel(job, blocks); });
}

inline Duration between(const gputime::Event& start, const gputime::Event& stop) {
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return gputime::Milliseconds(milliseconds);
}

inline Duration by_events(const Job& job, unsigned blocks) {
  const gputime::Event start;
  const gputime::Event stop;
  cudaEventRecord(start);
  job.launch(blocks);
  cudaEventRecord(stop);
  return between(start, stop);
}

inline void copy_in(const Job& job) {
  cudaMemcpy(job.input(), job.host_input(), job.bytes(), cudaMemcpyHostToDevice);
}

inline void copy_back(const Job& job) {
  cudaMemcpy(job.host_output(), job.output(), job.bytes(), cudaMemcpyDeviceToHost);
}

inline Duration round_trip(const Job& job) {
  return time_of([&] {
    copy_in(job);
    job.launch(job.blocks());
    copy_back(job);
  });
}

inline Duration kernel_between_copies(const Job& job) {
  copy_in(job);
  const Duration time = by_events(job, job.blocks());
  copy_back(job);
  return time;
}

inline void run_share(const Job& job, int worker, int workers) {
  job.run_on_cpu(job.size() * worker / workers, job.size() * (worker + 1) / workers);
}

inline Duration on_threads(const Job& job, int workers = gputime::host_cores()) {
  return time_of([&] {
    gputime::run_workers(workers, [&](int worker, auto&) { run_share(job, worker, workers); });
  });
}
