// What is true of a right answer to the stages of lab 04 that time copies.
#include <frame/copy_window.hpp>
#include <frame/reading.hpp>
#include <gputime/device.hpp>

#include "measure.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::Duration;
using frame::Journal;
using frame::Miss;
using frame::Reading;
using frame::say;
using frame::Trial;
using gputime::Bytes;
using gputime::Rate;
using Copies = std::vector<Call>;

// Small enough that the real copy is lost in the planted time, on the slowest link too.
Orders draw_orders(int device) {
  return {device, Bytes(frame::random().between<std::size_t>(3000, 5000)), 2, frame::random()()};
}

/// The chosen device and the next, or the same one twice if there is no other.
const std::vector<int>& two_devices() {
  static const int first = gputime::current_device_facts().number;
  static const std::vector<int> devices{first, (first + 1) % gputime::device_count()};
  return devices;
}

std::string two_workers() {
  return two_devices()[0] == two_devices()[1] ? "with two workers on one GPU" : "on two GPUs";
}

Crew draw_crew() {
  Crew crew;
  for (const int device : two_devices()) crew.emplace_back(draw_orders(device));
  return crew;
}

double fraction(Bytes part, std::size_t whole) {
  return static_cast<double>(part.count()) / static_cast<double>(whole);
}

bool lands_in(const Call& copy, const void* buffer, std::size_t size) {
  return reinterpret_cast<std::uintptr_t>(copy.to) - reinterpret_cast<std::uintptr_t>(buffer) <
         size;
}

Copies copies_into(const Journal& journal, const void* buffer, std::size_t size) {
  Copies copies = journal.all(Call::Kind::copy);
  std::erase_if(copies, [&](const Call& copy) {
    return copy.status != cudaSuccess || !lands_in(copy, buffer, size);
  });
  return copies;
}

/// The lane's last full sets of copies into one of its buffers. Any before those are warm-ups.
Copies last_set(const Journal& journal, const Lane& lane, const void* buffer,
                std::size_t sets = 1) {
  return frame::last_moving(Bytes(lane.bytes()) * lane.repeats() * sets,
                            copies_into(journal, buffer, lane.bytes()));
}

Copies joined(const std::vector<Copies>& parts) {
  Copies all;
  for (const Copies& part : parts) {
    if (part.empty()) return {};
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

frame::Duty right_data(const std::optional<std::string>& fault) {
  return {!fault, "wrong_result", fault.value_or("")};
}

std::optional<Miss> find_turn_taking(const Copies& in, const Copies& out, Duration shorter) {
  Duration overlap{};
  bool one_stream = true;
  for (const Call& a : in) {
    for (const Call& b : out) {
      const Duration shared = std::min(a.on_device.end, b.on_device.end) -
                              std::max(a.on_device.start, b.on_device.start);
      overlap += std::max(shared, Duration::zero());
      one_stream = one_stream && a.stream == b.stream;
    }
  }
  if (in.empty() || out.empty() || overlap > shorter / 2) return std::nullopt;
  return Miss{
      "directions_in_turn",
      say("the shorter direction needed ", shorter, ", and both were under way for ", overlap),
      one_stream ? Duration::max() : shorter / 2};
}

/// Holds `reported` against the mean of the lane's last `sets` sets of copies, both ways.
std::optional<Miss> judge_both_ways(const Trial& trial, const Journal& journal, const Lane& lane,
                                    Duration reported, std::size_t sets, Duration shorter) {
  const Copies in = last_set(journal, lane, lane.device_in(), sets);
  const Copies out = last_set(journal, lane, lane.host_out(), sets);
  const auto count = static_cast<double>(sets);
  if (auto miss = find_turn_taking(in, out, count * shorter)) return miss;
  return frame::judge(
      trial,
      {.journal = journal,
       .reported = reported,
       .what = "from the first copy's start to the last one's end took",
       .truth = frame::window_of(journal, joined({in, out})).nearest(count * reported) / count,
       .duties = {right_data(lane.fault_in()), right_data(lane.fault_out())},
       .mistakes = {{"one_direction_timed", shorter, say("The faster direction took ", shorter)},
                    {"directions_added_up", 2.5 * shorter}}});
}

/// Judges the last pass alone, and if that misses, the last 2 to `most` together: one window may
/// hold several. Only the first of them begins in step, so `out_of_step` is the weakest finding.
std::optional<Miss> judge_passes(std::size_t most, const std::string& out_of_step,
                                 const std::function<std::optional<Miss>(std::size_t)>& judge) {
  // Enough for any sensible batch, and few enough to judge within the time limit.
  constexpr std::size_t most_in_a_window = 200;
  std::optional<Miss> miss = judge(1);
  for (std::size_t passes = 2; miss && passes <= std::min(most, most_in_a_window); ++passes) {
    const std::optional<Miss> other = judge(passes);
    if (!other || (miss->cause == out_of_step && other->cause != out_of_step &&
                   other->cause != "work_skipped")) {
      miss = other;
    }
  }
  return miss;
}

/// How far apart this machine lets go of workers that do wait for each other, at worst, just now.
Duration own_spread() {
  Duration worst{};
  for (int i = 0; i < 5; ++i) {
    std::vector<Clock::time_point> starts(2);
    gputime::run_workers(2, [&](int worker, gputime::StartLine& start_line) {
      for (const auto ready = Clock::now() + worker * 1ms; Clock::now() < ready;) {
      }
      start_line.wait();
      starts[worker] = Clock::now();
    });
    worst = std::max<Duration>(worst, abs(starts[0] - starts[1]));
  }
  return worst;
}

/// Holds two workers' timed copies to a common start. One was `late` in getting ready.
std::optional<Miss> find_ragged_start(const Journal& journal, const std::vector<Copies>& timed,
                                      Duration late, Duration shorter) {
  if (joined(timed).empty()) return std::nullopt;
  for (std::size_t worker = 0; worker < timed.size(); ++worker) {
    const int device = two_devices()[worker];
    for (const Call& copy : timed[worker]) {
      if (copy.device == device) continue;
      return Miss{"wrong_device", say("a copy for device ", device, " was queued while device ",
                                      copy.device, " was current")};
    }
  }
  const Duration a = timed[0].front().on_host.start;
  const Duration b = timed[1].front().on_host.start;
  if (abs(a - b) < shorter / 2) return std::nullopt;
  Miss miss{"started_apart", say("one worker took ", late, " to get ready, and their copies began ",
                                 abs(a - b), " apart")};
  // No delay lets a worker begin before the slow set-up can have ended.
  const Copies set_ups = journal.copies(cudaMemcpyHostToDevice);
  if (!set_ups.empty() && std::min(a, b) < frame::window_of(journal, set_ups).on_host.start + late)
    return miss;
  miss.delay_needed = 4 * own_spread() > shorter / 2 ? Duration::zero() : abs(a - b);
  return miss;
}

Bytes queue_out(const Lane& lane) {
  for (int i = 0; i < lane.repeats(); ++i) {
    GPUTIME_CHECK(cudaMemcpyAsync(lane.host_out(), lane.device_out(), lane.bytes(),
                                  cudaMemcpyDeviceToHost, lane.second_stream()));
  }
  return Bytes(lane.bytes()) * lane.repeats();
}

std::optional<Miss> judge_window(const Trial& trial, const Journal& journal, const Lane& lane,
                                 const Window& window, Duration late) {
  const frame::CopyWindow truth =
      frame::window_of(journal, last_set(journal, lane, lane.host_out()));
  const Duration length = window.end - window.start;
  const Bytes moved = Bytes(lane.bytes()) * lane.repeats();
  const Reading reading{
      .journal = journal,
      .reported = length,
      .what = two_workers() + ", that worker's copies took",
      .truth = truth.nearest(length),
      .duties = {right_data(lane.fault_out()),
                 {window.bytes == moved, "wrong_byte_count",
                  say("a window has ", window.bytes, ", and its job moved ", moved)}},
      .mistakes = {{"waiting_counted", truth.on_device.length() + late,
                    say("One worker took ", late, " to get ready")}}};
  if (auto miss = frame::judge(trial, reading)) return miss;
  const Duration off = abs(window.start.time_since_epoch() - truth.on_host.start);
  if (off < length / 2) return std::nullopt;
  return Miss{"no_common_clock",
              say("a window has the right length, but on the host's clock it starts ", off,
                  " from its copies"),
              off};
}

/// Holds `reported` against the last `passes` gatherings of the shares.
std::optional<Miss> judge_gathering(const Trial& trial, const Journal& journal,
                                    const std::vector<Share>& shares, Rate reported,
                                    std::size_t passes, Duration late, Duration shorter) {
  std::vector<Copies> timed;
  Bytes bytes;
  Rate sum_of_rates;
  Reading reading{journal, reported, two_workers() + ", the shares arrived at", {}};
  for (const Share& share : shares) {
    const Bytes moved = Bytes(share.bytes()) * passes;
    timed.push_back(
        frame::last_moving(moved, copies_into(journal, share.on_host(), share.bytes())));
    bytes = bytes + moved;
    sum_of_rates =
        sum_of_rates + moved / frame::window_of(journal, timed.back()).on_device.length();
    reading.duties.push_back(right_data(share.fault()));
  }
  if (auto miss = find_ragged_start(journal, timed, late, shorter)) return miss;
  const frame::CopyWindow window = frame::window_of(journal, joined(timed));
  reading.truth = window.nearest(bytes / reported);
  reading.bytes = bytes;
  reading.mistakes = {{"rates_added_up", sum_of_rates}, {"rates_averaged", sum_of_rates / 2}};
  // Copies that queued behind earlier ones explain a low rate better than the producing does.
  if (window.held_up == Duration::zero()) {
    reading.mistakes.push_back({"waiting_counted", bytes / (reading.truth + late)});
  }
  // The truth holds the machine's delays already. Forgiving them again would let GiB pass for GB.
  return frame::judge({trial.round, trial.stretch}, reading);
}

}  // namespace

INVARIANT(both_ways_time, "the two directions overlap, and the time covers both") {
  frame::hold_trials([](const Trial& trial) {
    const Lane lane(draw_orders(two_devices()[0]));
    // Each direction is the slower one in some round, so waiting for only one of them shows.
    const Duration shorter = trial.draw(1ms, 4ms);
    const auto slower = trial.round == 1 ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    const frame::Plant plant{.copy = [&](const Call& copy, const Copies&) {
      return (copy.direction == slower ? 1.5 : 1) * shorter *
             fraction(copy.bytes, lane.bytes() * lane.repeats());
    }};
    Duration reported{};
    const Journal journal = frame::watch(plant, [&] { reported = both_ways_time(lane); });
    const std::size_t most =
        copies_into(journal, lane.host_out(), lane.bytes()).size() / lane.repeats();
    return judge_passes(most, "directions_in_turn", [&](std::size_t sets) {
      return judge_both_ways(trial, journal, lane, reported, sets, shorter);
    });
  });
}

INVARIANT(run_together, "a worker that is slow to get ready holds back the others") {
  frame::hold_trials([](const Trial& trial) -> std::optional<Miss> {
    const Crew crew = draw_crew();
    const Duration late = trial.draw(2ms, 8ms);
    const Duration job = trial.draw(1ms, 4ms);
    const Lane& slow = crew[trial.round % 2];
    const frame::Plant plant{.copy =
                                 [&](const Call& copy, const Copies&) {
                                   if (copy.direction == cudaMemcpyDeviceToHost)
                                     return job / slow.repeats();
                                   return copy.stream == slow.first_stream() ? late
                                                                             : Duration::zero();
                                 },
                             .devices = two_devices()};
    std::vector<Window> windows;
    const Journal journal = frame::watch(plant, [&] { windows = run_together(crew, queue_out); });
    if (windows.size() != crew.size()) {
      return Miss{"wrong_count", say("you returned ", windows.size(), " windows for two workers")};
    }
    if (journal.copies(cudaMemcpyHostToDevice).size() < crew.size()) {
      return Miss{"work_skipped", "a lane never got ready"};
    }
    const std::vector<Copies> timed{last_set(journal, crew[0], crew[0].host_out()),
                                    last_set(journal, crew[1], crew[1].host_out())};
    if (auto miss = find_ragged_start(journal, timed, late, job)) return miss;
    if (auto miss = judge_window(trial, journal, crew[0], windows[0], late)) return miss;
    return judge_window(trial, journal, crew[1], windows[1], late);
  });
}

INVARIANT(run_together, "a worker that fails releases the others, and is reported") {
  Crew crew;
  for (const int device : two_devices()) {
    Orders orders = draw_orders(device);
    orders.broken = !crew.empty();
    crew.emplace_back(orders);
  }
  try {
    run_together(crew, queue_out);
  } catch (const std::exception&) {
    return;
  }
  frame::fail("failure_hidden", "a worker failed to get ready, and your function still returned");
}

INVARIANT(gather_rate, "neither a slow producer nor a small share bends the total") {
  frame::hold_trials([](const Trial& trial) {
    const std::size_t large = trial.round % 2;
    Orders orders = draw_orders(0);
    const Bytes small = orders.size;
    std::vector<Share> shares;
    for (const int device : two_devices()) {
      orders = {device, small * (shares.size() == large ? 2 : 1), 1, frame::random()()};
      shares.emplace_back(orders);
    }
    const Duration late = trial.draw(2ms, 8ms);
    const Duration shorter = trial.draw(750us, 3ms);
    const frame::Plant plant{.copy =
                                 [&](const Call& copy, const Copies&) {
                                   if (copy.direction == cudaMemcpyDeviceToHost)
                                     return shorter * fraction(copy.bytes, small.count());
                                   return copy.to == shares[1].on_device() ? late
                                                                           : Duration::zero();
                                 },
                             .devices = two_devices()};
    Rate reported;
    const Journal journal = frame::watch(plant, [&] { reported = gather_rate(shares); });
    const std::size_t most = copies_into(journal, shares[0].on_host(), shares[0].bytes()).size();
    return judge_passes(most, "started_apart", [&](std::size_t passes) {
      return judge_gathering(trial, journal, shares, reported, passes, late, shorter);
    });
  });
}
