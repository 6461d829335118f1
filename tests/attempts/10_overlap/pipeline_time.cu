#include "pipelines.hpp"

namespace {

template <class Queue>
Duration time_each(const Job& job, Queue queue) {
  return by_host_clock([&] {
    for (const Chunk& c : job.chunks()) queue(c);
  });
}

Duration pipelined(const Job& job) {
  return by_host_clock([&] { job.queue_all(); });
}

Duration in_sequence(const Job& job) {
  return time_each(job, [&](const Chunk& c) { c.all_phases(job.streams()[0]); });
}

Duration uses_two_streams(const Job& job) {
  std::size_t next = 0;
  return time_each(job, [&](const Chunk& c) {
    cudaStream_t stream = job.streams()[next++ % 2];
    cudaStreamSynchronize(stream);
    c.all_phases(stream);
  });
}

Duration then_runs_a_baseline(const Job& job) {
  const Duration time = pipelined(job);
  in_sequence(job);
  return time;
}

Duration only_makes_streams_non_blocking(const Job& job) {
  const gputime::Stream stream;
  return time_each(job, [&](const Chunk& c) {
    c.copy_in(stream);
    c.compute(nullptr);
    c.copy_out(stream);
  });
}

Duration marks_chunks_in_default_stream(const Job& job) {
  const gputime::Event progress;
  return time_each(job, [&](const Chunk& c) {
    c.all_phases(c.stream);
    cudaEventRecord(progress);
  });
}

Duration waits_for_each_chunk(const Job& job) {
  return time_each(job, [](const Chunk& c) {
    c.all_phases(c.stream);
    cudaStreamSynchronize(c.stream);
  });
}

Duration waits_between_phases(const Job& job) {
  return by_host_clock([&] {
    phase_by_phase(job.chunks(), [&] {
      for (cudaStream_t stream : job.streams()) cudaStreamSynchronize(stream);
    });
  });
}

Duration waits_for_one(const Job& job, cudaStream_t stream) {
  const auto start = Clock::now();
  job.queue_all();
  cudaStreamSynchronize(stream);
  return Clock::now() - start;
}

Duration sleeps(const Job& job) {
  const auto start = Clock::now();
  job.queue_all();
  nap();
  return Clock::now() - start;
}

const frame::Attempts<decltype(pipeline_time)> pipeline_time_attempts(
    "pipeline_time",
    {{"takes a median", frame::passes,
      [](const Job& job) { return repeat(3, [&] { return pipelined(job); }).median(); }},
     {"queues phase by phase, between default-stream events", frame::passes,
      [](const Job& job) { return by_events([&] { phase_by_phase(job.chunks(), [] {}); }); }},
     {"gives each phase a stream", frame::passes,
      [](const Job& job) { return by_host_clock([&] { stream_for_each_phase(job); }); }},
     {"waits for one of two streams before it reuses it", frame::passes, uses_two_streams},
     {"runs a baseline afterwards", frame::passes, then_runs_a_baseline},
     {"uses one stream", "one_stream", in_sequence},
     {"only makes the stream non-blocking", "wrong_result", only_makes_streams_non_blocking},
     {"marks each chunk in the default stream", "streams_took_turns",
      marks_chunks_in_default_stream},
     {"waits for each chunk", "waited_in_loop", waits_for_each_chunk},
     {"waits between the phases", "waited_in_loop", waits_between_phases},
     {"waits for the first stream only", "clock_stopped_early",
      [](const Job& job) { return waits_for_one(job, job.streams().front()); }},
     {"waits for the last stream only", "clock_stopped_early",
      [](const Job& job) { return waits_for_one(job, job.streams().back()); }},
     {"sleeps in place of a wait", "slept", sleeps},
     {"divides the sequential time by three", "one_stream",
      [](const Job& job) { return in_sequence(job) / 3; }},
     {"leaves out the copies out", "work_skipped", [](const Job& job) {
        return time_each(job, [](const Chunk& c) {
          c.copy_in(c.stream);
          c.compute(c.stream);
        });
      }}});

}  // namespace

Duration pipeline_time(const Job& job) { return pipeline_time_attempts.chosen()(job); }
