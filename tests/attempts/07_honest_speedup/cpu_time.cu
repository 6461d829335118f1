#include <atomic>
#include <numeric>
#include <vector>

#include "helpers.hpp"

namespace {

template <class Work>
Duration on_every_core(Work work) {
  const int cores = gputime::host_cores();
  return time_of(
      [&] { gputime::run_workers(cores, [&](int worker, auto&) { work(worker, cores); }); });
}

Duration takes_pieces(const Job& job) {
  std::atomic<std::size_t> next = 0;
  return on_every_core([&](int, int cores) {
    const std::size_t piece = job.size() / cores / 4 + 1;
    for (std::size_t first = next.fetch_add(piece); first < job.size();
         first = next.fetch_add(piece)) {
      job.run_on_cpu(first, std::min(first + piece, job.size()));
    }
  });
}

Duration warms_up_and_repeats(const Job& job) {
  job.run_on_cpu(0, 10);
  return gputime::Samples{on_threads(job), on_threads(job), on_threads(job)}.median();
}

Duration drops_the_remainder(const Job& job) {
  return on_every_core([&](int worker, int cores) {
    const std::size_t share = job.size() / cores;
    job.run_on_cpu(worker * share, (worker + 1) * share);
  });
}

Duration adds_up_the_threads(const Job& job) {
  std::vector<Duration> times(gputime::host_cores());
  on_every_core([&](int worker, int cores) {
    times[worker] = time_of([&] { run_share(job, worker, cores); });
  });
  return std::accumulate(times.begin(), times.end(), Duration::zero());
}

Duration compares_with_one_core(const Job& job) {
  const Duration on_all = on_threads(job);
  return std::min(on_all, on_threads(job, 1));
}

Duration returns_the_wrong_one(const Job& job) {
  const Duration on_one = on_threads(job, 1);
  on_threads(job);
  return on_one;
}

const frame::Attempts<decltype(cpu_time)> cpu_time_attempts(
    "cpu_time",
    {{"threads take pieces as they go", frame::passes, takes_pieces},
     {"warms up and takes a median", frame::passes, warms_up_and_repeats},
     {"divides one core's time by the cores", "cores_left_idle",
      [](const Job& job) { return on_threads(job, 1) / gputime::host_cores(); }},
     {"drops the remainder", "work_skipped", drops_the_remainder},
     {"gives every thread the whole job", "work_repeated",
      [](const Job& job) { return on_every_core([&](int, int) { run_share(job, 0, 1); }); }},
     {"adds up the threads' times", "threads_added_up", adds_up_the_threads},
     {"is off by 1,000", "wrong_unit", [](const Job& job) { return on_threads(job) * 1000; }},
     {"times one core afterwards, to compare", frame::passes, compares_with_one_core},
     {"times both, and returns one core's", "threads_added_up", returns_the_wrong_one}});

}  // namespace

Duration cpu_time(const Job& job) { return cpu_time_attempts.chosen()(job); }
