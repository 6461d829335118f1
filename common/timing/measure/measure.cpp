#include <gputime/measure.hpp>

#include "subject.hpp"
#include "thresholds.hpp"

namespace gputime {
namespace {

Measurement run(cudaStream_t stream, const std::function<void()>& work,
                const MeasureOptions& options) {
  detail::Rig rig(stream, options);
  detail::Subject subject(rig, work, options);
  const HostTimer timer;
  subject.warm_up(detail::warm_up_share * options.budget);
  subject.time_end_to_end(detail::end_to_end_share * options.budget);
  return subject.finish(detail::sample_until([&] { subject.take_round(false); },
                                             [&] { return subject.is_precise(); }, timer,
                                             options.budget));
}

}  // namespace

Measurement measure(cudaStream_t stream, const std::function<void()>& work,
                    const MeasureOptions& options) {
  detail::validate(options);
  const HostTimer timer;
  Measurement result = run(stream, work, options);
  result.took = timer.elapsed();
  return result;
}

}  // namespace gputime
