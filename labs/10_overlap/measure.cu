// Lab 10. This is the only file that you edit. measure.hpp says what each function must return.
#include <algorithm>
#include <array>

#include "measure.hpp"

/// Returns how long the job takes as a pipeline.
gputime::Duration pipeline_time(const Job& job) {
  const auto start = Clock::now();
  for (const Chunk& c : job.chunks()) {
    GPUTIME_CHECK(
        cudaMemcpyAsync(c.device_in, c.host_in, c.bytes(), cudaMemcpyHostToDevice, c.stream));
    process<<<c.blocks(), threads_per_block, 0, c.stream>>>(c.device_in, c.device_out, c.size,
                                                            c.effort);
    GPUTIME_CHECK(cudaGetLastError());
    GPUTIME_CHECK(cudaMemcpyAsync(c.host_out, c.device_out, c.bytes(), cudaMemcpyDeviceToHost));
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());
  return Clock::now() - start;
}

/// Returns how long the job takes as a pipeline, with the results in memory of our own.
gputime::Duration collect_time(const Job& job) {
  std::vector<Item> results(job.size());
  const auto start = Clock::now();
  for (const Chunk& c : job.chunks()) {
    c.copy_in(c.stream);
    c.compute(c.stream);
    GPUTIME_CHECK(cudaMemcpyAsync(results.data() + c.first, c.device_out, c.bytes(),
                                  cudaMemcpyDeviceToHost, c.stream));
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const gputime::Duration time = Clock::now() - start;
  job.hand_in(results.data());
  return time;
}

/// Returns how long the job takes as a pipeline, in device memory of our own.
gputime::Duration workspace_time(const Job& job) {
  const auto start = Clock::now();
  for (Chunk c : job.chunks()) {
    const gputime::DeviceBuffer<Item> workspace(c.size);
    c.device_in = c.device_out = workspace.data();
    c.all_phases(c.stream);
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());
  return Clock::now() - start;
}

/// Queues the job as a pipeline between two events, and does not wait.
void queue_between(const Job& job, cudaEvent_t start, cudaEvent_t stop) {
  cudaStream_t first = job.streams().front();
  GPUTIME_CHECK(cudaEventRecord(start, first));
  for (cudaStream_t stream : job.streams()) GPUTIME_CHECK(cudaStreamWaitEvent(stream, start));
  job.queue_all();
  GPUTIME_CHECK(cudaEventRecord(stop, first));
}

/// Returns how long each resource is busy with the job, and the time that no pipeline can beat.
Budget find_bound(const Job& job) {
  std::vector<std::array<gputime::Event, 4>> marks(job.chunks().size());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Chunk& c = job.chunks()[i];
    GPUTIME_CHECK(cudaEventRecord(marks[i][0], c.stream));
    c.copy_in(c.stream);
    GPUTIME_CHECK(cudaEventRecord(marks[i][1], c.stream));
    c.compute(c.stream);
    GPUTIME_CHECK(cudaEventRecord(marks[i][2], c.stream));
    c.copy_out(c.stream);
    GPUTIME_CHECK(cudaEventRecord(marks[i][3], c.stream));
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const auto sum_of = [&](std::size_t phase) {
    gputime::Duration sum{};
    for (const auto& mark : marks) {
      float milliseconds = 0;
      GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, mark[phase], mark[phase + 1]));
      sum += gputime::Milliseconds(milliseconds);
    }
    return sum;
  };
  Budget budget{sum_of(0), sum_of(1), sum_of(2)};
  budget.bound = (budget.in + budget.compute + budget.out) / job.streams().size();
  return budget;
}

/// On your own: shrinks the clip's frames in a pipeline, and returns how long that takes.
gputime::Duration shrink_time([[maybe_unused]] const Clip& clip) {
  // Write this one from nothing.
  return {};
}
