// What is true of a right answer to each stage of lab 07.
#include <array>
#include <frame/reading.hpp>
#include <limits>
#include <map>
#include <numbers>

#include "07_honest_speedup/cpu_watch.hpp"
#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::Reading;
using frame::say;
using frame::times;
using frame::Trial;

/// A job with so few steps that its real work is lost in the planted time. Its kernel has run.
Job warm_job(Formula formula, std::size_t count) {
  Job job(formula, count, formula == Formula::times_pi ? 1 : 8, frame::random()());
  job.launch(1);
  job.spoil_outputs();
  return job;
}

Job large_job() {
  Job job = warm_job(Formula::times_pi, std::size_t{plenty_of_blocks()} * threads_per_block);
  job.upload();
  return job;
}

/// Its size is prime, so that it can't be cut into equal parts.
Job small_job(Formula formula) {
  constexpr std::array sizes{1009U, 1201U, 1409U, 1601U};
  return warm_job(formula, sizes.at(frame::random().between<std::size_t>(0, sizes.size() - 1)));
}

/// A plant in which a launch's time depends on its number of blocks.
frame::Plant by_blocks(const Job& job, const std::function<Duration(unsigned blocks)>& time) {
  return {.kernel = [time](unsigned blocks, unsigned) { return time(blocks); },
          .labels = job.blocks() + 1};
}

unsigned most_blocks_launched(const Journal& journal) {
  unsigned most = 0;
  for (const frame::KernelRun& run : journal.kernels) most = std::max(most, run.blocks);
  return most;
}

/// Judges a speedup over `on_cpu` by the GPU time that it stands for, which `reading` lacks so far.
std::optional<Miss> judge_speedup(const Trial& trial, double speedup, gputime::Interval on_cpu,
                                  Reading reading) {
  const std::string reported = say("you reported ", times(speedup));
  if (speedup == 0 && reading.journal.calls.empty() && reading.journal.kernels.empty()) {
    return Miss{"not_written", "the function does nothing yet"};
  }
  if (!std::isfinite(speedup) || speedup <= 0) return Miss{"not_a_measurement", reported};
  if (reading.truth == Duration::zero()) {
    return Miss{"work_skipped", reported + ", but the kernel never ran"};
  }
  for (const frame::Duty& duty : reading.duties) {
    if (!duty.done) return Miss{duty.cause, duty.evidence};
  }

  const Duration cpu = std::clamp(speedup * reading.truth, on_cpu.low, on_cpu.high);
  reading.reported = cpu / speedup;
  reading.mistakes.push_back({"ratio_inverted", cpu * (cpu / reading.truth)});
  std::optional<Miss> miss = frame::judge(trial, reading);
  const std::string evidence = say(reported, "; the CPU takes ", cpu, ", and ", reading.what, " ",
                                   reading.truth, ": that is ", times(cpu / reading.truth));
  if (!miss) {
    frame::note_pass(evidence);
    return std::nullopt;
  }
  miss->evidence = evidence;
  // Noise can blur the time behind an inverted ratio by more than a listed mistake allows for.
  const double truth = cpu / reading.truth;
  if (truth > 10 && speedup * truth > 0.25 && speedup * truth < 4) miss->cause = "ratio_inverted";
  return miss;
}

/// A kernel and copies of about the same length, so that leaving any of them out shows.
frame::Plant slow_copies(const Trial& trial, const Job& job, Duration kernel) {
  frame::Plant plant = frame::kernel_runs_for(kernel);
  plant.copy = frame::copies_take(trial.draw(500us, 2ms), job.bytes());
  return plant;
}

/// The GPU's last pass from inputs on the host to results on the host.
Reading host_to_host(const Journal& journal, const Job& job) {
  if (journal.kernels.empty()) return {journal, {}, "", {}};
  const frame::Span kernel = journal.kernels.back().on_device;
  const gputime::Bytes array(job.bytes());
  const frame::Span all = journal.host_to_host(array, array);
  const std::optional<std::string> fault = job.fault_in(job.host_output());
  return {.journal = journal,
          .reported = {},
          .what = "from host data to host result the GPU took",
          .truth = all.length(),
          .duties = {{!fault, "wrong_result", "the GPU's result is wrong: " + fault.value_or("")}},
          .mistakes = {{"copies_left_out", kernel.length()},
                       {"copies_left_out", kernel.end - all.start},
                       {"copies_left_out", all.end - kernel.start}}};
}

}  // namespace

INVARIANT(same_results, "results are the same only if every one is a number close to its twin") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  for (const double tolerance : {1e-9, 1e-4}) {
    std::vector<double> cpu(frame::random().between<std::size_t>(2000, 3000));
    std::vector<double> gpu;
    std::vector<double> first_draft;
    for (double& value : cpu) {
      const double x = std::exp(frame::random().between(1.0, 12.0));
      value = x * std::numbers::pi;
      gpu.push_back(value * (1 + tolerance * frame::random().between(-0.5, 0.5)));
      first_draft.push_back(x + std::numbers::pi);
    }
    frame::expect(!same_results(gpu, first_draft, tolerance), "difference_missed",
                  say("you found no difference, though element 0 is ", gpu[0], " on the GPU and ",
                      first_draft[0], " on the CPU"));
    cpu[1] = gpu[1] = -cpu[1];
    cpu[2] = gpu[2] = 1e-12;
    frame::expect(same_results(gpu, cpu, tolerance), "rounding_refused",
                  "you found a difference, though no two results are more than half the tolerance "
                  "apart, as a fraction of their size");

    const auto expect_noticed = [&](std::size_t i, double on_gpu, double on_cpu,
                                    const std::string& cause, const std::string& how) {
      std::vector<double> got = gpu;
      std::vector<double> expected = cpu;
      got[i] = on_gpu;
      expected[i] = on_cpu;
      frame::expect(!same_results(got, expected, tolerance), cause,
                    say("you found no difference, though element ", i, " of ", cpu.size(), how));
    };
    const std::size_t last = cpu.size() - 1;
    const std::array<std::size_t, 5> places{0, 1, 2, frame::random().between<std::size_t>(3, last),
                                            last};
    for (const std::size_t i : places) {
      for (const double off : {3 * tolerance, -3 * tolerance}) {
        expect_noticed(i, cpu[i] * (1 + off), cpu[i], "difference_missed",
                       " is off by three times the tolerance, as a fraction of its size");
      }
    }
    for (const std::size_t i : places) {
      expect_noticed(i, nan, cpu[i], "nan_accepted", " is NaN on the GPU");
      expect_noticed(i, gpu[i], nan, "nan_accepted", " is NaN on the CPU");
      expect_noticed(i, nan, nan, "nan_accepted", " is NaN on both sides");
    }
  }
  frame::note_pass("you let rounding through, and caught every other difference and every NaN");
}

INVARIANT(find_knee, "the knee is where the planted card is full") {
  const Job job = large_job();
  std::map<unsigned, int> ended_while_flat;  // how often, at each size
  frame::hold_trials([&](const Trial& trial) -> std::optional<Miss> {
    // Clear of the powers of two, and of the other rounds. The last is as on a large card.
    const unsigned knee =
        std::array{19U, 35U, 105U}.at(trial.round) + frame::random().between(0U, 10U);
    const Duration wave = trial.stretch * frame::random().between<Duration>(250us, 400us);
    // Beyond a few waves the time tells nothing new, and would only make the check slow.
    const auto time = [=](unsigned blocks) {
      return wave * std::min((blocks + knee - 1) / knee, 4U);
    };
    unsigned reported = 0;
    const Journal journal = frame::watch(by_blocks(job, time), [&] { reported = find_knee(job); });

    const std::string yours = say("you reported ", reported, " blocks");
    if (!journal.has(Call::Kind::read_clock) && !journal.has(Call::Kind::elapsed_time)) {
      return Miss{"not_measured", yours + ", but your function read no clock and no event"};
    }
    if (journal.kernels.empty()) return Miss{"work_skipped", yours + ", but the kernel never ran"};
    const std::string evidence =
        say(yours, "; on the planted card ", knee, " blocks take ", wave, " and ", knee + 1,
            " take ", 2 * wave, ". Your largest launch had ", most_blocks_launched(journal));
    if (reported + 1 >= knee && reported <= knee + 1) {
      frame::note_pass(evidence);
      return std::nullopt;
    }
    if (reported > job.blocks() && reported % threads_per_block == 0) {
      return Miss{"wrong_unit", evidence};
    }
    // One slow sample is enough to look like a rise, or to hide one.
    const Duration fools_a_sweep = wave / 10;
    const unsigned largest = most_blocks_launched(journal);
    if (largest > knee) return Miss{"knee_misplaced", evidence, fools_a_sweep};
    // But noise does not end sweep after sweep at the same size, unless that is one of the first.
    const bool by_design = reported >= largest && largest >= 8 && ++ended_while_flat[largest] == 3;
    return Miss{"sweep_stopped_early", evidence, by_design ? Duration::max() : fools_a_sweep};
  });
}

INVARIANT(kernel_speedup, "the speedup is that of a full card") {
  const Job job = large_job();
  const unsigned knee = job.blocks() / 8;
  frame::hold_trials([&](const Trial& trial) -> std::optional<Miss> {
    const Duration wave = trial.draw(200us, 800us);
    const Duration per_element = frame::random().between<Duration>(20us, 40us);
    const auto time = [=](unsigned blocks) { return wave * std::max(blocks, knee) / knee; };
    double speedup = 0;
    const Journal journal =
        frame::watch(by_blocks(job, time), [&] { speedup = kernel_speedup(job, per_element); });

    // The figure may come from any size that fills the card, so take the one that it fits best.
    unsigned blocks = most_blocks_launched(journal);
    const auto on_cpu = [&](unsigned size) { return per_element * size * threads_per_block; };
    const auto on_gpu = [&](unsigned size) { return frame::typical(journal.kernel_times(size)); };
    const auto misfit = [&](unsigned size) { return abs(on_cpu(size) / speedup - on_gpu(size)); };
    for (const frame::KernelRun& run : journal.kernels) {
      if (run.blocks >= knee && misfit(run.blocks) < misfit(blocks)) blocks = run.blocks;
    }
    const frame::Duty fills_card{
        blocks >= knee, "card_not_full",
        say("you reported ", times(speedup), " from launches of up to ", blocks,
            " blocks; with more the planted card reaches ", times(on_cpu(knee) / wave))};
    return judge_speedup(trial, speedup, {on_cpu(blocks), on_cpu(blocks)},
                         {.journal = journal,
                          .reported = {},
                          .what = say("for the same ", blocks, " blocks the kernel ran for"),
                          .truth = on_gpu(blocks),
                          .duties = {fills_card},
                          .mistakes = {{"wrong_element_count", on_gpu(blocks) * threads_per_block}},
                          .too_long = "speedup_too_low"});
  });
}

INVARIANT(cpu_time, "the baseline is the time of the whole job on the whole CPU") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    Job job = small_job(Formula::times_pi);
    const CpuWatch cpu(job, trial.draw(3ms, 12ms));
    Duration reported{};
    const Journal journal = frame::watch({}, [&] { reported = cpu_time(job); });
    cpu.redraw_timeline();

    const std::string yours = say("you reported ", reported);
    if (!std::isfinite(reported.count()) || reported < 0s) return Miss{"not_a_measurement", yours};
    if (auto fault = cpu.find_fault()) return fault;
    const gputime::Interval truth = cpu.true_readings(journal);
    const Duration nearest = std::clamp(reported, truth.low, truth.high);
    const std::string evidence = say(yours, "; the job took the CPU ", nearest);
    if (trial.agrees(reported, nearest)) {
      frame::note_pass(evidence);
      return std::nullopt;
    }
    const char* cause = reported < nearest ? "clock_stopped_early" : "timed_too_much";
    if (frame::is_unit_slip(reported / nearest, false, 0.05)) cause = "wrong_unit";
    if (std::abs(reported / cpu.threads_added_up() - 1) < 0.15) cause = "threads_added_up";
    return Miss{cause, evidence, abs(reported - nearest)};
  });
}

INVARIANT(job_speedup, "the GPU pays for both copies") {
  frame::hold_trials([](const Trial& trial) {
    const Job job = small_job(Formula::times_pi);
    const Duration on_cpu = trial.stretch * frame::random().between<Duration>(40ms, 80ms);
    double speedup = 0;
    const Journal journal = frame::watch(slow_copies(trial, job, trial.draw(500us, 2ms)),
                                         [&] { speedup = job_speedup(job, on_cpu); });
    return judge_speedup(trial, speedup, {on_cpu, on_cpu}, host_to_host(journal, job));
  });
}

INVARIANT(roots_speedup, "the speedup has every core and both copies, and no slow first run") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    Job job = small_job(Formula::square_root);
    const CpuWatch cpu(job, trial.stretch * frame::random().between<Duration>(7ms, 9ms));
    const Duration usual = trial.draw(300us, 1200us);
    const Duration first = usual * frame::random().between(5.0, 7.0);
    frame::Plant plant = slow_copies(trial, job, usual);
    plant.kernel = [=](unsigned, unsigned nth) { return nth == 0 ? first : usual; };
    plant.launches = 2;
    double speedup = 0;
    const Journal journal = frame::watch(plant, [&] { speedup = roots_speedup(job); });
    cpu.redraw_timeline();

    if (speedup == 0 && !cpu.used()) return judge_speedup(trial, 0, {}, host_to_host(journal, job));
    if (auto fault = cpu.find_fault()) return fault;
    Reading reading = host_to_host(journal, job);
    reading.may_sleep = true;  // The planted CPU work does.
    const auto runs = static_cast<double>(journal.kernels.size());
    if (runs == 1) reading.truth -= journal.kernels[0].on_device.length() - usual;
    reading.mistakes.push_back({"cold_run_counted", reading.truth + (first - usual) / runs});
    return judge_speedup(trial, speedup, cpu.true_readings(journal), reading);
  });
}
