#include "steps.hpp"

namespace {

Duration one_run(const Camera& camera, const Frame& frame) {
  return by_events([&] { camera.find_motion(frame); });
}

/// The median run over `count` frames, or if that is zero, over just enough to fill the cache.
Duration each_in_turn(const Camera& camera, std::size_t count) {
  std::vector<Frame> frames;
  frames.push_back(camera.new_frame());
  if (count == 0) count = l2() / frames[0].footprint().count() + 2;
  while (frames.size() < count) frames.push_back(camera.new_frame());
  gputime::Samples times;
  for (std::size_t i = 0; i < count + 4; ++i) times.add(one_run(camera, frames[i % count]));
  return times.median();
}

enum class Then { nothing, other_frame, same_frame };

Duration flushes(const Camera& camera, Then then) {
  const Frame frame = camera.new_frame();
  const Frame other = camera.new_frame();
  const Scratch scratch(2 * l2());
  return repeat(3,
                [&] {
                  clear(scratch);
                  if (then != Then::nothing)
                    camera.find_motion(then == Then::same_frame ? frame : other);
                  return one_run(camera, frame);
                })
      .median();
}

Duration makes_each_frame_just_before(const Camera& camera) {
  return repeat(3, [&] { return one_run(camera, camera.new_frame()); }).median();
}

const frame::Attempts<decltype(frame_time)> frame_time_attempts(
    "frame_time",
    {{"times each frame in turn", frame::passes,
      [](const Camera& camera) { return each_in_turn(camera, 0); }},
     {"flushes, then runs another frame", frame::passes,
      [](const Camera& camera) { return flushes(camera, Then::other_frame); }},
     {"flushes everything", "background_evicted",
      [](const Camera& camera) { return flushes(camera, Then::nothing); }},
     {"flushes, then warms up on the same frame", "flush_not_repeated",
      [](const Camera& camera) { return flushes(camera, Then::same_frame); }},
     {"repeats one frame", "data_in_cache",
      [](const Camera& camera) { return each_in_turn(camera, 1); }},
     {"takes three frames", "too_few_sets",
      [](const Camera& camera) { return each_in_turn(camera, 3); }},
     {"makes each frame just before", "data_in_cache", makes_each_frame_just_before}});

}  // namespace

Duration frame_time(const Camera& camera) { return frame_time_attempts.chosen()(camera); }
