// One piece of work on its way through a measurement. measure() has one, and compare() two.
#pragma once

#include "rig.hpp"

namespace gputime::detail {

/// Throws std::invalid_argument, naming the option that is out of range.
void validate(const MeasureOptions& options);
void validate(const Amount& amount);

/// Calls `take_round` until `is_enough` or until `budget` has passed on `timer`, and at least once.
Stop sample_until(const std::function<void()>& take_round, const std::function<bool()>& is_enough,
                  const HostTimer& timer, Duration budget);

/// Call the functions in the order in which they stand.
class Subject {
 public:
  /// Makes the first call. `rig` and `work` must outlive the subject.
  Subject(Rig& rig, const std::function<void()>& work, const MeasureOptions& options);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  void warm_up(Duration limit);
  void time_end_to_end(Duration limit);
  void take_round(bool lead_in);
  /// Whether the raw time and the floor are both as precise as was asked.
  [[nodiscard]] bool is_precise() const;
  /// The raw and floor samples and the tick are up to date; the rest waits for finish().
  [[nodiscard]] const Measurement& so_far() const { return result_; }
  Measurement finish(Stop stop);

 private:
  /// The least difference that matters in a time of this length.
  [[nodiscard]] Duration tolerance(Duration time) const;

  Rig& rig_;
  std::function<void()> work_;
  cudaError_t launch_status_ = cudaSuccess;
  Measurement result_;
};

}  // namespace gputime::detail
