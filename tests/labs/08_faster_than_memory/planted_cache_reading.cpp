// The half of PlantedCache that holds a student's figure against what ran.
#include <algorithm>
#include <utility>

#include "planted_cache.hpp"

using namespace std::chrono_literals;
using frame::Call;
using frame::say;
using gputime::Bytes;
using gputime::Duration;

bool PlantedCache::ran_cold_back_to_back() const {
  return std::adjacent_find(runs_.begin(), runs_.end(), [](const Run& first, const Run& next) {
           return first.state == State::cold && next.state == State::cold &&
                  next.flush_before == Duration::zero() && !next.after_a_wait;
         }) != runs_.end();
}

bool PlantedCache::flush_overlapped_a_run() const {
  Duration run_end = Duration::min();
  Duration flush_end = Duration::min();
  for (const frame::KernelRun& kernel : journal_.kernels) {
    const bool is_flush = kernel.label >= first_flush_label;
    if (kernel.on_device.start < (is_flush ? run_end : flush_end)) return true;
    Duration& end = is_flush ? flush_end : run_end;
    end = std::max(end, kernel.on_device.end);
  }
  return false;
}

/// Whether `measured` is just what a pair of events gave that had a flush queued between them.
bool PlantedCache::is_window_with_a_flush(Duration measured) const {
  const std::vector<Call> windows = journal_.all(Call::Kind::elapsed_time);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    if (window_held_a_flush_.at(i) && abs(windows[i].elapsed - measured) < 1ns) return true;
  }
  return false;
}

/// Of the runs that were not as wanted, the one that best explains `measured`: the nearest in time,
/// then the one that came nearest to being flushed, then the latest.
const PlantedCache::Run* PlantedCache::likeliest_other(unsigned wanted, Duration measured) const {
  const auto rank = [&](const Run& run) {
    return std::pair(-abs(planted(run.label()) - measured), run.found.flushed_since);
  };
  const Run* likeliest = nullptr;
  for (const Run& run : runs_) {
    if (run.label() == wanted) continue;
    if (likeliest == nullptr || !(rank(run) < rank(*likeliest))) likeliest = &run;
  }
  return likeliest;
}

frame::Mistake PlantedCache::explain(const Run& run, State wanted) const {
  const Duration time = planted(run.label());
  if (wanted == State::hot) {
    return {"cold_counted_as_hot", time,
            say("Runs whose data was not all in the cache took ", time)};
  }
  if (run.state == State::cold) {
    return {"background_evicted", time,
            say("Runs that had to fetch the background as well took ", time)};
  }
  const CacheModel::Found& found = run.found;
  const std::string held = say("One run found ", Bytes(found.held), " of its ", Bytes(run.size),
                               " in the cache of ", size_, ": since that data's last use, ");
  if (found.flushed_since > 0) {
    return {"flush_too_small", time, say(held, "flushes had covered ", Bytes(found.flushed_since))};
  }
  // The background is smaller than a frame, and no attempt at taking turns.
  if (found.work_since >= run.size) {
    return {"too_few_sets", time, say(held, "other work had covered ", Bytes(found.work_since))};
  }
  if (run.after_any_flush) {
    return {"flush_not_repeated", time,
            held + "there had been no flush: the last one came before that use"};
  }
  return {"data_in_cache", time,
          held + "the check saw nothing take its place. It can't see a kernel of your own"};
}

frame::Reading PlantedCache::reading(const frame::Value& reported, State wanted,
                                     Bytes bytes) const {
  const auto label = static_cast<unsigned>(wanted);
  const gputime::Samples times = journal_.kernel_times(label);
  const bool is_rate = reported.unit == "B/s";
  const std::string what = wanted == State::hot ? "on hot data"
                           : has_background_    ? "on a cold frame and a hot background"
                                                : "on cold data";
  const bool size_kept = std::any_of(runs_.begin(), runs_.end(),
                                     [&](const Run& run) { return run.size == size_asked_; });
  frame::Reading reading{
      .journal = journal_,
      .reported = reported,
      .what = what + (is_rate ? " the kernel ran at" : " the kernel ran for"),
      .truth = times.empty() && !runs_.empty() ? planted(label) : frame::typical(times),
      .bytes = bytes,
      .duties = {
          {size_kept, "other_footprint",
           say("you were asked about ", Bytes(size_asked_), " of data, and no run had that size")},
          {!flush_overlapped_a_run(), "flush_not_finished",
           "a flush and the kernel were running at the same time"}}};

  const Duration measured(is_rate ? static_cast<double>(bytes.count()) / reported.number
                                  : reported.number);
  if (const Run* other = likeliest_other(label, measured)) {
    frame::Mistake mistake = explain(*other, wanted);
    reading.duties.push_back(
        {!times.empty(), mistake.cause,
         say("you reported ", reported, ", but no run was ", what, ". ", mistake.evidence)});
    // A mean over both kinds of run lies anywhere between them.
    const Duration other_time = planted(other->label());
    if ((measured < reading.truth) != (measured < other_time)) mistake.gives = measured;
    reading.mistakes.push_back(mistake);
  }

  gputime::Samples flushes;
  for (const Run& run : runs_) {
    if (run.flush_before > Duration::zero()) flushes.add(run.flush_before);
  }
  if (flushes.empty()) return reading;
  reading.mistakes.push_back(
      {"flush_timed", reading.truth + flushes.median(), say("A flush took ", flushes.median())});
  // Where the order of the calls shows this mistake, a noisy machine needn't put it in doubt.
  const bool too_long = measured > reading.truth + flushes.median() / 2;
  reading.duties.push_back(
      {!(too_long && is_window_with_a_flush(measured)), "flush_timed",
       say("you reported ", reported, ", from events with a flush between them; ", reading.what,
           " ", is_rate ? frame::Value(bytes / reading.truth) : reading.truth)});
  return reading;
}
