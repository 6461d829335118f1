#include <atomic>
#include <gputime/workers.hpp>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace gputime {
namespace {

// Waiting workers spin. One that slept would take tens of microseconds to wake, each a different
// time, and then they would not start together.
class SpinningStartLine final : public StartLine {
 public:
  explicit SpinningStartLine(int workers) : running_(workers) {}

  void wait() override {
    std::unique_lock lock(mutex_);
    const unsigned round = round_;
    ++arrived_;
    release_if_all_arrived();
    lock.unlock();
    while (round_ == round) std::this_thread::yield();
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    --running_;
    release_if_all_arrived();
  }

 private:
  void release_if_all_arrived() {
    if (arrived_ < running_) return;
    arrived_ = 0;
    ++round_;
  }

  std::mutex mutex_;
  int running_;
  int arrived_ = 0;
  std::atomic<unsigned> round_ = 0;
};

}  // namespace

void run_workers(int count, const std::function<void(int worker, StartLine&)>& work) {
  detail::check_worker_count(count);
  SpinningStartLine start_line(count);
  std::once_flag first;
  std::optional<WorkerError> failure;
  const auto fail = [&](int worker) {
    std::call_once(first, [&] { failure.emplace(worker, std::current_exception()); });
  };
  const auto run = [&](int worker) {
    try {
      work(worker, start_line);
    } catch (...) {
      fail(worker);
    }
    start_line.leave();
  };

  std::vector<std::thread> threads;
  for (int worker = 0; worker < count; ++worker) {
    try {
      threads.emplace_back(run, worker);
    } catch (...) {
      // The others must not wait for a thread that the system would not start.
      fail(worker);
      start_line.leave();
    }
  }
  for (std::thread& thread : threads) thread.join();
  if (failure) throw WorkerError(*failure);
}

}  // namespace gputime
