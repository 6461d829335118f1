// What is true of a right answer to each stage of lab 03. A card's own rates are no truth to hold a
// student to (on some, pinning gains nothing), so every difference here is a planted one.
#include <algorithm>
#include <cmath>
#include <frame/reading.hpp>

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
using frame::total;
using frame::Trial;
using frame::typical;
using gputime::Bytes;
using gputime::Memory;
using gputime::Samples;
using Kind = Call::Kind;

constexpr cudaMemcpyKind in = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind out = cudaMemcpyDeviceToHost;

Transfer draw_transfer(cudaMemcpyKind direction, Memory memory, std::size_t about = 16'000) {
  const Bytes size(frame::random().between(about, about + about / 4));
  return {size, direction, memory, frame::random()()};
}

/// The copies of one kind of memory, each scaled to `size` bytes.
Samples copy_times(const Journal& journal, cudaMemcpyKind direction, Memory memory,
                   std::size_t size) {
  std::vector<Call> copies = journal.copies(direction);
  std::erase_if(copies,
                [&](const Call& copy) { return copy.pinned != (memory == Memory::pinned); });
  return frame::whole_copy_times(copies, size);
}

Samples host_times(const Journal& journal, Kind kind) {
  Samples times;
  for (const Call& call : journal.all(kind)) {
    if (call.status == cudaSuccess) times.add(call.on_host.length());
  }
  return times;
}

/// A pinned copy of `size` bytes takes `pinned`. A pageable one, pinning and unpinning all take
/// longer, and by different amounts.
frame::Plant slow_unless_pinned(Duration pinned, std::size_t size) {
  const Duration pageable = pinned * frame::random().between(1.8, 2.2);
  const Duration pinning = pinned * frame::random().between(2.5, 3.0);
  return {.copy =
              [=](const Call& copy, const std::vector<Call>& earlier) {
                return copies_take(copy.pinned ? pinned : pageable, size)(copy, earlier);
              },
          .host =
              [=](const Call& call, const std::vector<Call>&) {
                if (call.kind == Kind::pin) return pinning;
                return call.kind == Kind::unpin ? pinned / 2 : Duration::zero();
              }};
}

/// Calls a stage that returns the time of one pinned copy, and holds it against those copies.
Reading read_pinned_copy(Duration (*stage)(const Transfer&), const Transfer& t, Duration planted) {
  Duration reported{};
  const Journal journal =
      frame::watch(slow_unless_pinned(planted, t.size()), [&] { reported = stage(t); });
  const Samples copies = copy_times(journal, t.direction(), Memory::pinned, t.size());
  const Duration copy = typical(copies);
  const Duration pageable = typical(copy_times(journal, t.direction(), Memory::pageable, t.size()));
  const frame::Duty pinned{
      !copies.empty(), "not_pinned",
      say("you reported ", reported, "; to CUDA, the host memory of that copy was pageable")};
  Reading reading{
      .journal = journal,
      .reported = reported,
      .what = "the pinned copy took",
      .truth = copies.empty() ? pageable : copy,
      .duties = {right_result(t.mismatch()), pinned},
      .mistakes = {{"runs_added_up", total(copies), say("It ran ", copies.size(), " times")}}};
  if (pageable > Duration::zero()) {
    reading.mistakes.push_back({"not_pinned", pageable, "That is the time of your pageable copy"});
  }
  const Duration pin = typical(host_times(journal, Kind::pin));
  const Duration unpin = typical(host_times(journal, Kind::unpin));
  for (const Duration extra : {pin, unpin, pin + unpin}) {
    reading.mistakes.push_back({"pinning_counted", copy + extra,
                                say("Your function spent ", extra, " in calls that copy nothing")});
  }
  return reading;
}

/// The planted link, with what the real link and the check's own stamps add to it.
Link true_link(const Transfer& t, Duration latency, Duration streaming) {
  constexpr int tries = 4;
  const Journal journal = frame::watch({.copy = copies_take({}, t.size())}, [&] {
    for (int i = 0; i < tries; ++i) {
      for (const std::size_t size : {std::size_t{1}, t.size()}) {
        GPUTIME_CHECK(cudaMemcpyAsync(t.to(), t.from(), size, t.direction()));
      }
    }
  });
  Duration least = Duration::max();
  Duration whole = Duration::max();
  for (const Call& copy : journal.copies(t.direction())) {
    Duration& fastest = copy.bytes == Bytes(1) ? least : whole;
    fastest = std::min(fastest, copy.on_device.length());
  }
  return {latency + least, Bytes(t.size()) / (streaming + whole - least)};
}

// Both figures come from differences between timings, so either may be off in either direction.
// The bandwidth's share stays under the 7% between GB and GiB. The latency's is wider, because a
// timer's own cost and a few thousand bytes may fairly be part of it.
constexpr double bandwidth_share = 0.05;
constexpr double latency_share = 0.2;

std::optional<Miss> judge_link(const Trial& trial, const Journal& journal, const Transfer& t,
                               const Link& reported, const Link& truth) {
  const std::string evidence =
      say("you reported ", reported.latency, " and ", reported.bandwidth,
          "; the link was made to have ", truth.latency, " and ", truth.bandwidth);
  const std::vector<Call> copies = journal.copies(t.direction());
  if (copies.empty())
    return Miss{"work_skipped", evidence + ". Your function copied nothing that way"};
  if (!journal.has(Kind::read_clock) && !journal.has(Kind::elapsed_time)) {
    return Miss{"not_measured", evidence + ". Your function read no clock and no event"};
  }
  const Bytes first = copies.front().bytes;
  if (std::all_of(copies.begin(), copies.end(), [&](const Call& c) { return c.bytes == first; })) {
    return Miss{"one_size_only", say(evidence, ". Every copy of yours was of ", first)};
  }
  const Bytes size(t.size());
  const Duration streaming = size / reported.bandwidth;
  const Duration true_streaming = size / truth.bandwidth;
  if (!std::isfinite((streaming + reported.latency).count()))
    return Miss{"not_a_measurement", evidence};

  // Noise can move a latency either way, but not to exactly nothing.
  if (reported.latency == Duration::zero()) return Miss{"wrong_latency", evidence};

  const auto close = [&](Duration measured, Duration right, double share) {
    return abs(measured - right) <= share * right || trial.agrees(measured, right);
  };
  if (!close(streaming, true_streaming, bandwidth_share)) {
    const char* cause = "wrong_bandwidth";
    if (close(streaming, true_streaming + truth.latency, bandwidth_share)) {
      cause = "latency_counted";
    } else if (journal.device_work().length() > 20 * (abs(streaming) + abs(reported.latency)) &&
               reported.latency < truth.latency / 4) {
      cause = "clock_stopped_early";
    } else if (frame::is_unit_slip(streaming / true_streaming, true, 0.02)) {
      cause = "wrong_unit";
    }
    return Miss{cause, evidence, abs(streaming - true_streaming)};
  }
  if (!close(reported.latency, truth.latency, latency_share)) {
    return Miss{"wrong_latency", evidence, abs(reported.latency - truth.latency)};
  }
  frame::note_pass(evidence);
  return std::nullopt;
}

}  // namespace

INVARIANT(upload_time, "the copy that is timed starts in memory that CUDA has pinned") {
  frame::expect_true_reading([](const Trial& trial) {
    return read_pinned_copy(upload_time, draw_transfer(in, Memory::pageable), trial.draw(1ms, 4ms));
  });
}

INVARIANT(download_time, "slow pinning leaves the copy's time alone") {
  frame::expect_true_reading([](const Trial& trial) {
    return read_pinned_copy(download_time, draw_transfer(out, Memory::pageable),
                            trial.draw(1ms, 4ms));
  });
}

INVARIANT(async_time, "a copy lasts until the data has arrived, in both directions") {
  for (const cudaMemcpyKind direction : {in, out}) {
    frame::expect_true_reading([&](const Trial& trial) {
      return read_pinned_copy(async_time, draw_transfer(direction, Memory::pinned),
                              trial.draw(1ms, 4ms));
    });
  }
}

INVARIANT(measure_link, "latency and bandwidth are those of the link, each without the other") {
  frame::hold_trials([](const Trial& trial) {
    const Transfer t = draw_transfer(trial.round % 2 == 0 ? in : out, Memory::pinned, 1U << 20U);
    const Duration latency = trial.draw(600us, 2400us);
    const Duration streaming = latency * frame::random().between(2.0, 3.0);
    const Link truth = true_link(t, latency, streaming);
    const frame::Plant plant{.copy = [&](const Call& copy, const std::vector<Call>& earlier) {
      return latency + copies_take(streaming, t.size())(copy, earlier);
    }};
    Link reported;
    const Journal journal = frame::watch(plant, [&] { reported = measure_link(t); });
    return judge_link(trial, journal, t, reported, truth);
  });
}

INVARIANT(saving_costs, "pinning, a first touch and the two kinds of copy are told apart") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    const Snapshot snapshot(frame::random().between<std::size_t>(3000, 5000), frame::random()());
    const std::size_t size = snapshot.bytes();
    const Duration unit = trial.draw(500us, 2ms);
    frame::Plant plant = slow_unless_pinned(unit, size);
    // Each page pays for its own first touch, so a small warm-up spares a large copy little.
    plant.copy = [=, usual = plant.copy](const Call& copy, const std::vector<Call>& earlier) {
      const bool touched = std::any_of(earlier.begin(), earlier.end(), [&](const Call& call) {
        return call.kind == Kind::copy && call.direction == out && !call.pinned &&
               call.bytes >= copy.bytes;
      });
      const Duration touching = copies_take(4 * unit, size)(copy, earlier);
      return usual(copy, earlier) + (copy.pinned || touched ? Duration::zero() : touching);
    };
    SavingCosts costs;
    const Journal journal = frame::watch(plant, [&] { costs = saving_costs(snapshot); });

    const Samples pageable = copy_times(journal, out, Memory::pageable, size);
    if (pageable.empty()) return judge(trial, {journal, costs.pageable, "", {}});
    Samples later;
    for (std::size_t i = 1; i < pageable.size(); ++i) later.add(pageable[i]);
    const std::string first = say("The first one took ", pageable[0]);
    const Duration usual = later.empty() ? pageable[0] - 4 * unit : later.median();
    const Duration pinned = typical(copy_times(journal, out, Memory::pinned, size));
    const Samples pins = host_times(journal, Kind::pin);
    if (pinned == Duration::zero() || pins.empty()) {
      return Miss{"not_pinned", "to CUDA, the host memory of every copy was pageable"};
    }
    // Real pinning varies a lot from call to call, and any summary of the calls is right.
    const Duration pin =
        costs.pinning > pins.min() ? std::min(costs.pinning, pins.max()) : pins.min();

    const std::vector<Reading> readings{
        {.journal = journal,
         .reported = costs.pageable,
         .what = "a copy to pageable memory usually took",
         .truth = usual,
         .duties = {right_result(snapshot.mismatch())},
         .mistakes = {{"first_touch_counted", pageable[0], first},
                      {"first_touch_counted", pageable.mean(), first}}},
        {.journal = journal,
         .reported = costs.pinned,
         .what = "a copy to pinned memory took",
         .truth = pinned,
         .mistakes = {{"pinning_counted", pinned + pin}, {"not_pinned", usual}}},
        {.journal = journal, .reported = costs.pinning, .what = "pinning took", .truth = pin}};
    for (const Reading& reading : readings) {
      if (auto miss = judge(trial, reading)) return miss;
    }
    return std::nullopt;
  });
}
