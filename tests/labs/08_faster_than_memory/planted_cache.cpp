#include "planted_cache.hpp"

#include <algorithm>
#include <gputime/device.hpp>
#include <memory>
#include <utility>

#include "slow_flush.hpp"

namespace {

using namespace std::chrono_literals;
using frame::Call;
using frame::say;
using gputime::Bytes;
using gputime::Duration;
using State = PlantedCache::State;
using Use = CacheModel::Use;

// A run's label is its state, plus `states` if it lost the background. A flush's label counts on
// from there, in parts of the cache's size.
constexpr unsigned states = 3;
constexpr unsigned first_flush_label = 2 * states;
constexpr unsigned flush_parts = 8;

// Sizes get rounded to whole elements and blocks, so this share of a region doesn't count.
constexpr std::size_t rounding = 64;

State state_of(std::size_t held, std::size_t size) {
  if (held >= size - size / rounding) return State::hot;
  return held <= size / rounding ? State::cold : State::lukewarm;
}

}  // namespace

Bytes real_cache_size() {
  static const Bytes size = gputime::current_device_facts().l2_cache;
  if (size == Bytes()) frame::skip("this device doesn't give the size of its L2 cache");
  return size;
}

PlantedCache::PlantedCache(const frame::Trial& trial, Bytes size)
    : size_(size),
      starts_empty_(trial.round == 1),
      cold_(trial.draw(300us, 1200us)),
      hot_(cold_ * frame::random().between(0.3, 0.45)),
      flush_(cold_ * frame::random().between(0.6, 0.9)),
      model_(size) {}

unsigned PlantedCache::Run::label() const {
  return static_cast<unsigned>(state) + (background_lost ? states : 0);
}

Duration PlantedCache::planted(unsigned label) const {
  if (label >= first_flush_label) return flush_ * (label - first_flush_label + 1) / flush_parts;
  const Duration for_background = label >= states ? cold_ / 2 : Duration::zero();
  return hot_ + (cold_ - hot_) * (label % states) / (states - 1) + for_background;
}

void PlantedCache::watch(const std::function<void()>& prepare,
                         const std::function<void()>& function) {
  launch_slow_flush(first_flush_label, nullptr);  // Loads its code.
  current = this;
  const std::unique_ptr<Observer, void (*)(Observer*)> leave(this,
                                                             [](Observer*) { current = nullptr; });
  prepare();
  runs_.clear();
  if (starts_empty_) model_ = CacheModel(size_);
  journal_ = frame::watch({.kernel = [&](unsigned label, unsigned) { return planted(label); },
                           .labels = first_flush_label + flush_parts,
                           .host =
                               [&](const Call& call, const auto&) {
                                 on_call(call);
                                 return Duration::zero();
                               }},
                          function);
  // A graph would repeat the times that were planted at its capture, whatever the cache then held.
  if (journal_.has(Call::Kind::launch_graph)) {
    frame::skip("this check can't follow the cache through a graph: queue the work directly");
  }
}

void PlantedCache::on_fill(Region data) { model_.touch(data, Use::work); }

void PlantedCache::on_evict(Region scratch, cudaStream_t stream) {
  model_.touch(scratch, Use::flush);
  delay_flush(scratch.size(), stream);
}

void PlantedCache::on_call(const Call& call) {
  if (call.kind == Call::Kind::record_event) flushes_before_[call.event] = flushes_;
  if (call.kind == Call::Kind::elapsed_time) {
    window_held_a_flush_.push_back(flushes_before_[call.event] > flushes_before_[call.start_event]);
  }
  const auto copies = [&](cudaMemcpyKind direction) {
    return call.kind == Call::Kind::copy &&
           (call.direction == direction || call.direction == cudaMemcpyDeviceToDevice);
  };
  std::size_t bytes = 0;
  const auto touch = [&](const void* first) {
    model_.touch({first, call.bytes}, Use::flush);
    bytes += call.bytes.count();
  };
  if (copies(cudaMemcpyDeviceToHost)) touch(call.from);
  if (copies(cudaMemcpyHostToDevice) || call.kind == Call::Kind::memset) touch(call.to);
  delay_flush(bytes, call.stream);
}

// A real flush is over too soon to be told from a launch, and would pass inside a window.
void PlantedCache::delay_flush(std::size_t bytes, cudaStream_t stream) {
  // What is less than a part is carried over, so that a flush in small pieces is slow as well.
  const std::size_t owed = carried_ + std::min(bytes, size_.count()) * flush_parts;
  const std::size_t parts = owed / size_.count();
  carried_ = owed % size_.count();
  if (parts == 0) return;
  const auto label = static_cast<unsigned>(first_flush_label + parts - 1);
  launch_slow_flush(label, stream);
  flush_pending_ += planted(label);
  ++flushes_;
}

unsigned PlantedCache::on_run(Region data, Region background) {
  has_background_ = background.size() > 0;
  const CacheModel::Found found = model_.find(data);
  runs_.push_back(
      {.state = state_of(found.held, data.size()),
       .background_lost = state_of(model_.find(background).held, background.size()) != State::hot,
       .found = found,
       .size = data.size(),
       .flush_before = std::exchange(flush_pending_, {}),
       .after_any_flush = flushes_ > 0});
  model_.touch(data, Use::work);
  model_.touch(background, Use::work);
  return runs_.back().label();
}

bool PlantedCache::ran_cold_back_to_back() const {
  return std::adjacent_find(runs_.begin(), runs_.end(), [](const Run& first, const Run& next) {
           return first.state == State::cold && next.state == State::cold &&
                  next.flush_before == Duration::zero();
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
    return {"flush_not_repeated", time, held + "there had been no flush, only an earlier one"};
  }
  return {"data_in_cache", time, held + "the check saw nothing take its place"};
}

frame::Reading PlantedCache::reading(const frame::Value& reported, State wanted,
                                     Bytes bytes) const {
  const auto label = static_cast<unsigned>(wanted);
  const gputime::Samples times = journal_.kernel_times(label);
  const bool is_rate = reported.unit == "B/s";
  const std::string what = wanted == State::hot ? "on hot data"
                           : has_background_    ? "on a cold frame and a hot background"
                                                : "on cold data";
  frame::Reading reading{
      .journal = journal_,
      .reported = reported,
      .what = what + (is_rate ? " the kernel ran at" : " the kernel ran for"),
      .truth = times.empty() && !runs_.empty() ? planted(label) : frame::typical(times),
      .bytes = bytes,
      .duties = {{!flush_overlapped_a_run(), "flush_not_finished",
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
