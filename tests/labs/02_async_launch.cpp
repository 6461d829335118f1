// What is true of a right answer to each stage of lab 02.
#include <algorithm>
#include <frame/reading.hpp>
#include <gputime/device.hpp>

#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::copies_take;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::Reading;
using frame::right_result;
using frame::say;
using frame::Trial;
using frame::typical;
using Kind = Call::Kind;

// `smooth` labels its runs with the number of warps in a block.
constexpr unsigned warp = 32;

// Small enough that the real work is lost in the planted time, on the slowest card too.
std::size_t draw_size() { return frame::random().between<std::size_t>(3000, 5000); }

Signal draw_signal() { return {draw_size(), Duration::zero(), frame::random()()}; }

Signal signal_on_device() {
  Signal s = draw_signal();
  s.upload();
  return s;
}

/// The runs of every block size.
gputime::Samples all_runs(const Journal& journal) {
  gputime::Samples times;
  for (const frame::KernelRun& run : journal.kernels) times.add(run.on_device.length());
  return times;
}

Duration usual_copy(const Journal& journal, cudaMemcpyKind direction, std::size_t size) {
  return typical(frame::whole_copy_times(journal.copies(direction), size));
}

/// Calls a stage that returns the time of one `smooth`, and holds it against the kernel's runs.
Reading read_kernel(Duration (*stage)(const Signal&), const Signal& s, const frame::Plant& plant) {
  Duration reported{};
  const Journal journal = frame::watch(plant, [&] {
    try {
      reported = stage(s);
    } catch (const gputime::CudaError& error) {
      // Checking the status is half of a fix, and deserves the same hint as ignoring it.
      if (error.status() != cudaErrorNotReady) throw;
      frame::fail("event_read_early", error.what());
    }
  });
  const gputime::Samples runs = all_runs(journal);
  Reading reading{
      .journal = journal,
      .reported = reported,
      .what = "the kernel ran for",
      .truth = typical(runs),
      .duties = {right_result(s.device_mismatch())},
      .mistakes = {{"runs_added_up", frame::total(runs), say("It ran ", runs.size(), " times")}}};
  // Only the last reading counts: to ask again until there is an answer is a way of waiting.
  const std::vector<Call> reads = journal.all(Kind::elapsed_time);
  if (!reads.empty() && reads.back().status == cudaErrorNotReady) {
    reading.duties.push_back({false, "event_read_early",
                              say("you reported ", reported, "; the kernel ran for ", reading.truth,
                                  ". cudaEventElapsedTime returned cudaErrorNotReady")});
  }
  return reading;
}

/// How many of the two events that were read last were recorded outside `stream`.
int events_outside(const Journal& journal, cudaStream_t stream) {
  const std::vector<Call> reads = journal.all(Kind::elapsed_time);
  if (reads.empty()) return 0;
  const std::vector<Call> records = journal.all(Kind::record_event);
  const auto outside = [&](cudaEvent_t event) {
    const auto last = std::find_if(records.rbegin(), records.rend(),
                                   [&](const Call& record) { return record.event == event; });
    return last != records.rend() && last->stream != stream ? 1 : 0;
  };
  return outside(reads.back().start_event) + outside(reads.back().event);
}

/// Explains a wrong reading, whatever its size, if its events were not in the work's stream.
void suspect_other_stream(Reading& reading, cudaStream_t stream) {
  const int outside = events_outside(reading.journal, stream);
  if (outside == 0) return;
  reading.mistakes = {{"events_on_other_stream", reading.reported,
                       outside == 2 ? "The device passed both events without waiting for that work"
                                    : "The device passed one event without waiting for that work"}};
}

/// The longest that a wait outlasted the kernel that it waited for.
Duration slowest_wake_up(const Journal& journal) {
  Duration slowest{};
  for (const Call& wait : journal.all(Kind::wait)) {
    Duration last_end = wait.on_host.end;
    for (const frame::KernelRun& run : journal.kernels) {
      const Duration end = run.on_device.end;
      if (wait.on_host.start < end && end < wait.on_host.end) last_end = end;
    }
    slowest = std::max(slowest, wait.on_host.end - last_end);
  }
  return slowest;
}

/// Three block sizes that work, and one that can't. That one comes before the winner, so that a
/// search that ends at the failure, or never clears it, misses the winner.
struct Contest {
  std::vector<unsigned> candidates;
  unsigned winner = 0;
  unsigned too_large = 2 * gputime::current_device_facts().max_threads_per_block;
  frame::Plant plant;

  Contest(const Trial& trial, const std::vector<unsigned>& sizes)
      : candidates(sizes.begin(), sizes.begin() + Trial::rounds) {
    // Each round has another winner.
    winner = candidates.at(trial.round);
    candidates.insert(candidates.begin() + frame::random().between(0, trial.round), too_large);
    plant.labels = too_large / warp;
    plant.kernel = [label = winner / warp, best = trial.draw(400us, 1600us)](unsigned asked,
                                                                             unsigned) {
      return asked == label ? best : best * frame::random().between(1.6, 2.0);
    };
  }
};

std::optional<Miss> judge_choice(const Trial& trial, const Contest& contest, const Journal& journal,
                                 const Choice& choice) {
  const std::string chose = say("you chose ", choice.threads_per_block, " threads a block");
  if (journal.kernels.empty()) return Miss{"work_skipped", chose + ", but the kernel never ran"};
  if (choice.threads_per_block == contest.too_large) {
    return Miss{"failed_launch_won",
                say(chose, ", at ", choice.time, "; the kernel never ran with that block size")};
  }
  const gputime::Samples runs = journal.kernel_times(contest.winner / warp);
  if (choice.threads_per_block == contest.winner) {
    return judge(
        trial, {.journal = journal,
                .reported = choice.time,
                .what = say("with ", contest.winner, " threads a block the kernel ran for"),
                .truth = typical(runs),
                .mistakes = {
                    {"runs_added_up", frame::total(runs), say("It ran ", runs.size(), " times")}}});
  }
  if (runs.empty()) {
    return Miss{"missed_the_fastest", say(chose, ", and never tried ", contest.winner)};
  }
  const Duration fastest = typical(runs);
  const Duration chosen = typical(journal.kernel_times(choice.threads_per_block / warp));
  Miss miss{"missed_the_fastest", say(chose, "; with ", contest.winner,
                                      " the kernel was fastest, and ran for ", fastest)};
  // A delay in the winner's window can hand the contest to another size that ran.
  if (chosen > Duration::zero()) miss.delay_needed = abs(chosen - fastest);
  return miss;
}

}  // namespace

INVARIANT(copy_time, "a slow kernel leaves the copy's time alone") {
  frame::expect_true_reading([](const Trial& trial) -> Reading {
    const Signal s = signal_on_device();
    frame::Plant plant = frame::kernel_runs_for(trial.draw(2ms, 8ms));
    plant.copy = copies_take(trial.draw(800us, 3200us), s.bytes());
    Duration reported{};
    const Journal journal = frame::watch(plant, [&] { reported = copy_time(s); });
    const Duration kernel = typical(all_runs(journal));
    const Duration copy = usual_copy(journal, cudaMemcpyDeviceToHost, s.bytes());
    const std::string before = say("The kernel before it ran for ", kernel);
    return {.journal = journal,
            .reported = reported,
            .what = "the copy took",
            .truth = copy,
            .duties = {right_result(s.host_mismatch())},
            .mistakes = {{"kernel_counted", kernel + copy, before},
                         {"kernel_counted", kernel, before}}};
  });
}

INVARIANT(event_time, "event time is as long as the kernel") {
  frame::expect_true_reading([](const Trial& trial) {
    return read_kernel(event_time, signal_on_device(),
                       frame::kernel_runs_for(trial.draw(1ms, 4ms)));
  });
}

INVARIANT(stream_time, "a kernel in a stream is timed in full, without the copy before it") {
  frame::expect_true_reading([](const Trial& trial) {
    const Signal s = draw_signal();
    frame::Plant plant = frame::kernel_runs_for(trial.draw(1ms, 4ms));
    plant.copy = copies_take(trial.draw(2ms, 8ms), s.bytes());
    Reading reading = read_kernel(stream_time, s, plant);
    const std::vector<Call> copies = reading.journal.copies(cudaMemcpyHostToDevice);
    if (copies.empty()) return reading;
    reading.mistakes.push_back(
        {"copies_counted", reading.truth + copies.back().on_device.length()});
    if (copies.back().async) suspect_other_stream(reading, copies.back().stream);
    return reading;
  });
}

INVARIANT(fastest_block, "the fastest block size is the fastest of those that run") {
  std::vector<unsigned> sizes{64, 128, 256, 512, 1024};
  std::shuffle(sizes.begin(), sizes.end(), frame::random());
  frame::hold_trials([&](const Trial& trial) -> std::optional<Miss> {
    const Signal s = signal_on_device();
    const Contest contest(trial, sizes);
    Choice choice;
    std::string thrown;
    const Journal journal = frame::watch(contest.plant, [&] {
      try {
        choice = fastest_block(s, contest.candidates);
      } catch (const gputime::CudaError& error) {
        // Toolkits differ in which of the two a refused launch gives.
        const cudaError_t status = error.status();
        if (status != cudaErrorInvalidValue && status != cudaErrorInvalidConfiguration) throw;
        thrown = error.what();
      }
    });
    if (!thrown.empty()) return Miss{"search_abandoned", "you chose nothing: " + thrown};
    return judge_choice(trial, contest, journal, choice);
  });
}

INVARIANT(sleeping_time, "time passes while the host sleeps") {
  frame::expect_true_reading([](const Trial& trial) {
    Reading reading = read_kernel(sleeping_time, signal_on_device(),
                                  frame::kernel_runs_for(trial.draw(2ms, 8ms)));
    const Journal& journal = reading.journal;
    const Duration reported(reading.reported.number);
    if (journal.has(Kind::read_cpu_clock)) {
      // CPU time equals the kernel's while a wait spins, but only by luck.
      const bool has_other_clock = journal.has(Kind::read_clock) || journal.has(Kind::elapsed_time);
      reading.duties.push_back(
          {has_other_clock, "cpu_time_clock",
           say("you reported ", reported, "; the kernel ran for ", reading.truth,
               ". The clock that you read stands still whenever the process does")});
      reading.too_short = "cpu_time_clock";
    }
    // A host clock rightly includes the thread's waking, which is slow on some machines.
    if (reported > reading.truth && !trial.agrees(reported, reading.truth)) {
      const Duration woken = reading.truth + slowest_wake_up(journal);
      if (reported < woken || trial.agrees(reported, woken)) {
        reading.what = "the kernel and the host's waking took";
        reading.truth = std::min(reported, woken);
      }
    }
    return reading;
  });
}

INVARIANT(step_times, "each step's time is its own, whatever is queued before it") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    const Batch batch(draw_size(), frame::random()());
    // The steps differ, and change places from round to round, so that none can pass for another.
    const Duration unit = trial.draw(600us, 2400us);
    const auto length = [&](int step) { return unit * (1 + 0.5 * ((step + trial.round) % 3)); };
    frame::Plant plant = frame::kernel_runs_for(length(1));
    plant.copy = [&](const Call& copy, const std::vector<Call>& earlier) {
      const int step = copy.direction == cudaMemcpyHostToDevice ? 0 : 2;
      return copies_take(length(step), batch.bytes())(copy, earlier);
    };
    const Duration earlier = 3 * unit;
    StepTimes times;
    const Journal journal = frame::watch(plant, [&] {
      batch.queue_earlier_batch(earlier);
      times = step_times(batch);
    });
    if (journal.kernels.empty() && !journal.has(Kind::copy) && times.kernel == Duration::zero()) {
      return Miss{"not_written", "the function does nothing yet"};
    }

    const Duration in = usual_copy(journal, cudaMemcpyHostToDevice, batch.bytes());
    const Duration kernel = typical(journal.kernel_times());
    const Duration back = usual_copy(journal, cudaMemcpyDeviceToHost, batch.bytes());
    std::vector<Reading> readings{{journal, times.copy_in, "the copy in took", in},
                                  {journal, times.kernel, "the kernel ran for", kernel},
                                  {journal, times.copy_back, "the copy back took", back}};
    const Duration began = journal.function.start;
    readings[0].duties = {right_result(batch.host_mismatch()),
                          frame::no_sleep_through(journal, {began, began + earlier})};
    readings[0].mistakes = {{"earlier_work_counted", earlier + in,
                             say("The earlier batch held the stream for ", earlier)}};
    readings[1].mistakes = {{"copies_counted", in + kernel}};
    readings[2].mistakes = {{"kernel_counted", kernel + back}};
    for (Reading& reading : readings) {
      const std::vector<Call> copies = journal.all(Kind::copy);
      if (!copies.empty()) suspect_other_stream(reading, copies.back().stream);
      if (auto miss = judge(trial, reading)) return miss;
    }
    return std::nullopt;
  });
}
