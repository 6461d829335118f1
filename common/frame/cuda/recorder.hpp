// Receives the tapped calls while a check watches, applies the plant, and keeps the calls.
#pragma once

#include <atomic>
#include <frame/watch.hpp>
#include <gputime/event.hpp>
#include <map>
#include <mutex>
#include <thread>

#include "stamps.hpp"

namespace frame {

class Recorder {
 public:
  /// Readies the plant's devices. Recording starts at start().
  explicit Recorder(const Plant& plant);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  void start();
  static void stop();
  /// Waits for the devices, and returns the calls.
  std::vector<Call> finish();

  /// The clock of the device that was current at the start.
  [[nodiscard]] const DeviceClock& clock() const { return clocks_.at(home_device_); }

  /// Whether a call from this thread would be recorded. A call made by a tapped call is not.
  static bool listening();
  /// Makes the call by `real`, under the plant, and records it. Only while listening().
  static cudaError_t pass_on(Call call, const std::function<cudaError_t()>& real);

 private:
  using Hook = std::function<Duration(const Call&, const std::vector<Call>&)>;

  [[nodiscard]] std::optional<Duration> time_of(cudaEvent_t event) const;
  [[nodiscard]] bool goes_into_graph(const Call& call) const;
  void follow_graphs(Call& call);
  Duration ask(const Hook& hook, const Call& call);
  cudaError_t make_copy(Call& copy, const std::function<cudaError_t()>& real,
                        std::uint64_t*& stamps);
  void keep(const Call& call, const std::uint64_t* stamps);

  const Plant& plant_;
  int home_device_ = 0;
  std::map<int, DeviceClock> clocks_;
  // In a traced run, an event at a known time, against which the student's can be placed.
  std::optional<gputime::Event> origin_;
  Duration origin_time_{};
  std::atomic<int> captures_ = 0;  // begun and not yet ended

  // Never held across a runtime call or a clock read: on the simulator those switch threads.
  std::mutex mutex_;
  std::vector<Call> calls_;
  std::map<std::thread::id, int> threads_;
  std::map<int, std::size_t> latest_call_;                 // by thread
  std::map<std::size_t, const std::uint64_t*> stamps_of_;  // by position in calls_
  std::size_t stamps_used_ = 0;
};

}  // namespace frame
