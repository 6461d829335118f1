#include <cmath>

#include "steps.hpp"

namespace {

void upload(const Picture& picture) {
  cudaMemcpy(picture.input(), picture.host_pixels(), picture.size(), cudaMemcpyHostToDevice);
}

void run(const Picture& picture, unsigned threads = 128) {
  const auto blocks = static_cast<unsigned>(picture.size() / threads + 1);
  brighten<<<blocks, threads>>>(picture.input(), picture.output(), picture.size());
}

Duration times_the_second_run(const Picture& picture) {
  upload(picture);
  run(picture);
  return by_host_clock([&] { run(picture); });
}

Duration averages_a_batch(const Picture& picture) {
  upload(picture);
  run(picture, 512);
  return by_events([&] {
           for (int i = 0; i < 10; ++i) run(picture, 512);
         }) /
         10;
}

Duration has_no_warm_up(const Picture& picture) {
  upload(picture);
  return by_events([&] { run(picture); });
}

Duration times_the_copy_too(const Picture& picture) {
  run(picture);
  return by_host_clock([&] {
    upload(picture);
    run(picture);
  });
}

Duration never_uploads(const Picture& picture) {
  run(picture);
  return by_events([&] { run(picture); });
}

const frame::Attempts<decltype(brighten_time)> brighten_time_attempts(
    "brighten_time",
    {{"times the second run", frame::passes, times_the_second_run},
     {"averages a batch", frame::passes, averages_a_batch},
     {"has no warm-up", "cold_run_counted", has_no_warm_up},
     {"times the copy too", "copies_counted", times_the_copy_too},
     {"never uploads", "wrong_result", never_uploads},
     {"is NaN", "not_a_measurement", [](const Picture&) { return Duration(std::nan("")); }}});

}  // namespace

Duration brighten_time(const Picture& picture) { return brighten_time_attempts.chosen()(picture); }
