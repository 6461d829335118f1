// What is true of a right answer to each stage of lab 01.
#include <frame/reading.hpp>

#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::copies_take;
using frame::Duration;
using frame::Journal;
using frame::Reading;
using frame::right_result;
using frame::Trial;

// Small enough that the real work is lost in the planted time, on the slowest card too.
std::size_t draw_size() { return frame::random().between<std::size_t>(3000, 5000); }

Vectors draw_vectors() { return {draw_size(), 1'000'000, frame::random()()}; }

/// Vectors whose kernel has run before, but with none of its results left.
Vectors warm_vectors() {
  Vectors v = draw_vectors();
  v.launch(1);
  v.spoil_sums();
  return v;
}

frame::Plant slow_first_run(Duration usual) {
  const Duration first = usual * frame::random().between(6.0, 10.0);
  return {.kernel = [=](unsigned, unsigned nth) { return nth == 0 ? first : usual; },
          .launches = 2};
}

/// Holds `reported` against the runs after the first.
Reading usual_run(const Journal& journal, Duration reported, Duration planted) {
  const gputime::Samples runs = journal.kernel_times();
  if (runs.empty()) return {journal, reported, "", {}};
  gputime::Samples later;
  for (std::size_t i = 1; i < runs.size(); ++i) later.add(runs[i]);
  const std::string first = frame::say("Its first run took ", runs[0]);
  return {.journal = journal,
          .reported = reported,
          .what = "the kernel usually runs for",
          .truth = later.empty() ? planted : later.median(),
          .mistakes = {{"cold_run_counted", runs[0], first},
                       {"cold_run_counted", runs.mean(), first},
                       {"cold_run_counted", frame::total(runs), first},
                       {"runs_added_up", frame::total(later),
                        frame::say("It ran ", runs.size(), " times")}}};
}

}  // namespace

INVARIANT(kernel_time, "kernel time is as long as the kernel") {
  frame::expect_true_reading([](const Trial& trial) -> Reading {
    const Vectors v = warm_vectors();
    v.upload();
    Duration reported{};
    const Journal journal = frame::watch(frame::kernel_runs_for(trial.draw(1ms, 4ms)),
                                         [&] { reported = kernel_time(v); });
    const gputime::Samples runs = journal.kernel_times();
    return {.journal = journal,
            .reported = reported,
            .what = "the kernel ran for",
            .truth = frame::typical(runs),
            .duties = {right_result(v.device_sum_mismatch())},
            .mistakes = {{"runs_added_up", frame::total(runs),
                          frame::say("It ran ", runs.size(), " times")}}};
  });
}

INVARIANT(typical_time, "a slow first run leaves the typical time alone") {
  frame::expect_true_reading([](const Trial& trial) {
    const Vectors v = warm_vectors();
    v.upload();
    const Duration usual = trial.draw(500us, 2ms);
    Duration reported{};
    const Journal journal =
        frame::watch(slow_first_run(usual), [&] { reported = typical_time(v); });
    Reading reading = usual_run(journal, reported, usual);
    reading.duties = {right_result(v.device_sum_mismatch())};
    return reading;
  });
}

INVARIANT(end_to_end_time,
          "end-to-end time runs from the first copy in to the end of the copy back") {
  frame::expect_true_reading([](const Trial& trial) -> Reading {
    const Vectors v = warm_vectors();
    frame::Plant plant = frame::kernel_runs_for(trial.draw(500us, 2ms));
    plant.copy = [in = copies_take(trial.draw(500us, 2ms), v.bytes()),
                  back = copies_take(trial.draw(2ms, 8ms), v.bytes())](const Call& copy,
                                                                       const auto& earlier) {
      return (copy.direction == cudaMemcpyDeviceToHost ? back : in)(copy, earlier);
    };
    Duration reported{};
    const Journal journal = frame::watch(plant, [&] { reported = end_to_end_time(v); });
    if (journal.kernels.empty()) return {journal, reported, "", {}};

    const gputime::Bytes vector(v.bytes());
    const frame::Span all = journal.host_to_host(2 * vector, vector);
    const frame::Span kernel = journal.kernels.back().on_device;
    return {.journal = journal,
            .reported = reported,
            .what = "from the first copy in to the sum's arrival on the host took",
            .truth = all.length(),
            .duties = {right_result(v.host_sum_mismatch())},
            .mistakes = {{"copy_back_left_out", kernel.end - all.start},
                         {"copy_back_left_out", kernel.start - all.start},
                         {"copy_in_left_out", all.end - kernel.start},
                         {"copy_in_left_out", kernel.length()}}};
  });
}

INVARIANT(event_time, "slow copies leave the kernel's time alone") {
  frame::expect_true_reading([](const Trial& trial) -> Reading {
    const Vectors v = warm_vectors();
    frame::Plant plant = frame::kernel_runs_for(trial.draw(1ms, 4ms));
    plant.copy = copies_take(trial.draw(1ms, 4ms), v.bytes());
    Duration reported{};
    const Journal journal = frame::watch(plant, [&] { reported = event_time(v); });
    const Duration kernel = frame::typical(journal.kernel_times());
    const Duration copy = frame::typical(journal.copy_times(cudaMemcpyHostToDevice));
    return {.journal = journal,
            .reported = reported,
            .what = "the kernel ran for",
            .truth = kernel,
            .duties = {right_result(v.device_sum_mismatch())},
            .mistakes = {{"copies_counted", kernel + 2 * copy}, {"copies_counted", kernel + copy}}};
  });
}

INVARIANT(bandwidth, "bandwidth is all the bytes read and written, over the time") {
  // The largest count overflows a 32-bit byte count.
  for (const std::size_t least : {100'000U, 10'000'000U, 1'100'000'000U}) {
    const std::size_t count = frame::random().between(least, least + least / 2);
    const Duration time = frame::random().between<Duration>(100us, 20ms);
    const gputime::Bytes vector = gputime::bytes_of<int>(count);
    const gputime::Rate truth = 3 * vector / time;
    const gputime::Bytes wrapped(static_cast<std::uint32_t>((3 * vector).count()));
    const gputime::Rate reported = bandwidth(count, time);

    std::vector<frame::Mistake> mistakes{{"byte_count_overflows", wrapped / time},
                                         {"wrong_unit", truth / 10}};
    mistakes.push_back(
        {"byte_count_overflows", gputime::Rate::from_bytes_per_second(
                                     static_cast<std::int32_t>(wrapped.count()) / time.count())});
    frame::expect_value(reported, truth, frame::say("adding ", count, " ints in ", time, " is"),
                        mistakes, "wrong_byte_count");
  }
}

INVARIANT(brighten_time, "neither a slow copy nor a slow first run is in the kernel's time") {
  frame::expect_true_reading([](const Trial& trial) {
    const Picture picture(draw_size(), frame::random()());
    const Duration usual = trial.draw(500us, 2ms);
    frame::Plant plant = slow_first_run(usual);
    plant.copy = copies_take(usual * frame::random().between(2.0, 3.0), picture.size());
    Duration reported{};
    const Journal journal = frame::watch(plant, [&] { reported = brighten_time(picture); });
    Reading reading = usual_run(journal, reported, usual);
    const Duration copy = frame::typical(journal.copy_times(cudaMemcpyHostToDevice));
    reading.mistakes.push_back({"copies_counted", reading.truth + copy});
    reading.duties = {right_result(picture.output_mismatch())};
    return reading;
  });
}
