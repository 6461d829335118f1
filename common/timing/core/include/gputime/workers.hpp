/// @file
/// Worker threads that can start together.
#pragma once

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>

namespace gputime {

/// Where the workers of one run_workers() call wait for each other.
class StartLine {
 public:
  /// Returns when every worker that is still running has arrived. It can be used again and again.
  /// Does not wait for the device.
  virtual void wait() = 0;

 protected:
  ~StartLine() = default;
};

/// A worker threw an exception.
class WorkerError : public std::runtime_error {
 public:
  /// Says that worker number `worker` threw `cause`.
  WorkerError(int worker, const std::exception_ptr& cause)
      : std::runtime_error("worker " + std::to_string(worker) + ": " + message_of(cause)),
        worker_(worker) {}

  /// The number of the worker that failed, counted from 0.
  int worker() const { return worker_; }

 private:
  static std::string message_of(const std::exception_ptr& cause) {
    try {
      std::rethrow_exception(cause);
    } catch (const std::exception& error) {
      return error.what();
    } catch (...) {
      return "an exception of unknown type";
    }
  }

  int worker_;
};

/// The most workers that run_workers() starts.
inline constexpr int max_workers = 1024;

/// Calls `work` on `count` new threads, numbered from 0, and returns when all have finished. A
/// worker that returns or throws no longer holds up the others at the start line. Each worker
/// begins on device 0, as every new thread does. Does not wait for the device.
/// @throws WorkerError for the first worker that threw.
/// @throws std::invalid_argument unless `count` is from 1 to max_workers.
void run_workers(int count, const std::function<void(int worker, StartLine&)>& work);

/// @cond
namespace detail {
inline void check_worker_count(int count) {
  if (count >= 1 && count <= max_workers) return;
  throw std::invalid_argument("the number of workers must be from 1 to " +
                              std::to_string(max_workers) + ", not " + std::to_string(count));
}
}  // namespace detail
/// @endcond

}  // namespace gputime
