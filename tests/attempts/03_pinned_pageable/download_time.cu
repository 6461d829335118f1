#include "shared.hpp"

namespace {

Duration pageable_copy(const Transfer& t) { return time_copy(t.host(), t.device(), t.size()); }

Duration registers_in_place(const Transfer& t) {
  return while_registered(t.host(), t.size(), [&] { return pageable_copy(t); });
}

Duration warms_up_with_one_byte(const Transfer& t) {
  const Pinned pinned(t.size());
  time_copy(pinned.data(), t.device(), 1);
  const Duration time = by_events([&] { queue_copy(pinned.data(), t.device(), t.size()); });
  std::copy(pinned.begin(), pinned.end(), t.host());
  return time;
}

Duration times_the_release(const Transfer& t) {
  cudaHostRegister(t.host(), t.size(), cudaHostRegisterDefault);
  return by_host_clock([&] {
    pageable_copy(t);
    cudaHostUnregister(t.host());
  });
}

Duration adds_up_two_copies(const Transfer& t) {
  return while_registered(t.host(), t.size(), [&] { return pageable_copy(t) + pageable_copy(t); });
}

const frame::Attempts<decltype(download_time)> download_time_attempts(
    "download_time", {{"registers the buffer in place", frame::passes, registers_in_place},
                      {"warms up with one byte", frame::passes, warms_up_with_one_byte},
                      {"times the release", "pinning_counted", times_the_release},
                      {"drops the pinning", "not_pinned", pageable_copy},
                      {"adds up two copies", "runs_added_up", adds_up_two_copies},
                      {"is off by 1,000", "wrong_unit",
                       [](const Transfer& t) { return 1000 * registers_in_place(t); }}});

}  // namespace

Duration download_time(const Transfer& t) { return download_time_attempts.chosen()(t); }
