// With `--wrap=f` the linker sends every call of f to __wrap_f, and names the original __real_f.
// The build reads the names out of this file, so a new tap needs no other edit.
#include <atomic>
#include <frame/cl_trace.hpp>
#include <frame/cl_watch.hpp>
#include <map>
#include <set>

#include "gate.hpp"

namespace frame::opencl {
namespace {

using Kind = TraceSpan::Kind;

constexpr std::size_t most_spans = 4000;
// Asking again and again for a timestamp that isn't there yet is a way to wait.
constexpr int refusals_that_are_polling = 20;

class Recorder {
 public:
  /// `real` queues the command, given its wait list and a place for its event.
  template <class Real>
  cl_int enqueue(cl_command_queue queue, cl_command_type type, cl_bool blocking, cl_uint count,
                 const cl_event* list, cl_event* event, Real real) {
    if ((count == 0) != (list == nullptr)) return real(count, list, event);
    std::vector<cl_event> waits_for(list, list + count);
    if (blocking == CL_TRUE) wait();
    const cl::Event closed = blocking == CL_TRUE ? cl::Event() : gate_.close(queue);
    if (closed() != nullptr) waits_for.push_back(closed());

    cl_event made = nullptr;
    const Duration called = host_now();
    const cl_int status = real(static_cast<cl_uint>(waits_for.size()),
                               waits_for.empty() ? nullptr : waits_for.data(), &made);
    if (status != CL_SUCCESS) return status;
    // The caller's reference, if it wants one, is beside the one kept here.
    if (event != nullptr) *event = made;
    note_call(blocking == CL_TRUE ? Kind::wait : Kind::call, "host", "enqueue", called);
    const std::scoped_lock lock(mutex_);
    if (closed() != nullptr) held_back_.insert(made);
    if (type == CL_COMMAND_MAP_BUFFER) map_awaits_ = blocking != CL_TRUE;
    queued_.push_back(
        {type, cl::CommandQueue(queue, true), cl::Event(made, event != nullptr), called});
    return status;
  }

  void wait() {
    waited_ = true;
    map_awaits_ = false;
    gate_.open();
  }

  void note_unmap() { ++(map_awaits_ ? unmaps_before_wait_ : unmaps_after_wait_); }

  /// Keeps a call that began at `start` and has just returned, for the timeline.
  void note_call(Kind kind, const char* lane, const char* name, Duration start) {
    const std::scoped_lock lock(mutex_);
    if (tracing() && spans_.size() < most_spans)
      spans_.push_back({kind, lane, name, start, host_now()});
  }

  bool was_held_back(cl_event event) {
    const std::scoped_lock lock(mutex_);
    return held_back_.contains(event);
  }

  void note_read(cl_event event, cl_profiling_info which, cl_int status) {
    note_call(Kind::call, "timestamp reads", "clGetEventProfilingInfo", host_now());
    std::unique_lock lock(mutex_);
    if (status == CL_SUCCESS) {
      ++timestamps_read_;
      refusals_.erase({event, which});
    } else if (++refusals_[{event, which}] == refusals_that_are_polling) {
      lock.unlock();
      wait();
    }
  }

  void finish(Journal& journal) {
    gate_.open();
    journal.waited = waited_;
    journal.unmapped_unawaited = unmaps_before_wait_ > 0 && unmaps_after_wait_ == 0;
    journal.timestamps_read = timestamps_read_;
    journal.timestamps_refused = static_cast<int>(refusals_.size());
    std::vector<cl::Event> events;
    Duration first_queued{};
    for (const Queued& command : queued_) {
      GPUTIME_CL_CHECK(command.queue.finish());
      const bool profiled =
          (command.queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0;
      journal.commands.push_back(
          {command.type, profiled,
           profiled ? gputime::opencl::profile_of(command.event) : Profile()});
      if (!profiled) continue;
      if (events.empty()) first_queued = command.called;
      events.push_back(command.event);
    }
    for (const TraceSpan& span : spans_of(events, first_queued)) spans_.push_back(span);
    set_timeline(spans_);
  }

 private:
  struct Queued {
    cl_command_type type;
    cl::CommandQueue queue;  // Kept, because some drivers wait when a queue's last owner goes.
    cl::Event event;
    Duration called;
  };

  std::mutex mutex_;
  std::vector<Queued> queued_;
  std::set<cl_event> held_back_;
  std::vector<TraceSpan> spans_;
  std::map<std::pair<cl_event, cl_profiling_info>, int> refusals_;
  int timestamps_read_ = 0;
  std::atomic<bool> waited_ = false;
  std::atomic<bool> map_awaits_ = false;
  std::atomic<int> unmaps_before_wait_ = 0;
  std::atomic<int> unmaps_after_wait_ = 0;
  Gate gate_;  // Last, so that it opens before the queues go.
};

std::atomic<Recorder*> active = nullptr;

template <class Real>
cl_int enqueue(cl_command_queue queue, cl_command_type type, cl_bool blocking, cl_uint count,
               const cl_event* list, cl_event* event, Real real) {
  Recorder* const recorder = active;
  if (recorder == nullptr) return real(count, list, event);
  return recorder->enqueue(queue, type, blocking, count, list, event, real);
}

/// Makes a call that is one of the ways to wait.
template <class Real>
cl_int wait(const char* name, Real real) {
  Recorder* const recorder = active;
  if (recorder == nullptr) return real();
  const Duration start = host_now();
  recorder->wait();
  const cl_int status = real();
  recorder->note_call(Kind::wait, "host", name, start);
  return status;
}

}  // namespace

Journal watch(const std::function<void()>& function) {
  Recorder recorder;
  Journal journal;
  active = &recorder;
  try {
    function();
  } catch (...) {
    journal.thrown = std::current_exception();
  }
  active = nullptr;
  recorder.finish(journal);
  return journal;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists.
#define TAP(function, Result, ...)                  \
  extern "C" Result __real_##function(__VA_ARGS__); \
  extern "C" Result __wrap_##function(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
TAP(clEnqueueWriteBuffer, cl_int, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, const void* from, cl_uint count, const cl_event* list,
    cl_event* event) {
  return enqueue(queue, CL_COMMAND_WRITE_BUFFER, blocking, count, list, event, [&](auto... rest) {
    return __real_clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, from, rest...);
  });
}

TAP(clEnqueueReadBuffer, cl_int, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, void* to, cl_uint count, const cl_event* list, cl_event* event) {
  return enqueue(queue, CL_COMMAND_READ_BUFFER, blocking, count, list, event, [&](auto... rest) {
    return __real_clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, rest...);
  });
}

TAP(clEnqueueNDRangeKernel, cl_int, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
    const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
    const cl_event* list, cl_event* event) {
  return enqueue(queue, CL_COMMAND_NDRANGE_KERNEL, CL_FALSE, count, list, event, [&](auto... rest) {
    return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, rest...);
  });
}

TAP(clEnqueueMapBuffer, void*, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    cl_map_flags flags, size_t offset, size_t size, cl_uint count, const cl_event* list,
    cl_event* event, cl_int* error) {
  void* mapped = nullptr;
  const cl_int status =
      enqueue(queue, CL_COMMAND_MAP_BUFFER, blocking, count, list, event, [&](auto... rest) {
    cl_int result = CL_SUCCESS;
    mapped = __real_clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, rest..., &result);
    return result;
  });
  if (error != nullptr) *error = status;
  return mapped;
}

TAP(clEnqueueUnmapMemObject, cl_int, cl_command_queue queue, cl_mem buffer, void* mapped,
    cl_uint count, const cl_event* list, cl_event* event) {
  if (Recorder* const recorder = active) recorder->note_unmap();
  return __real_clEnqueueUnmapMemObject(queue, buffer, mapped, count, list, event);
}

TAP(clFinish, cl_int, cl_command_queue queue) {
  return wait("clFinish", [&] { return __real_clFinish(queue); });
}

TAP(clWaitForEvents, cl_int, cl_uint count, const cl_event* list) {
  return wait("clWaitForEvents", [&] { return __real_clWaitForEvents(count, list); });
}

TAP(clGetEventInfo, cl_int, cl_event event, cl_event_info which, size_t size, void* value,
    size_t* used) {
  const auto real = [&] { return __real_clGetEventInfo(event, which, size, value, used); };
  return which == CL_EVENT_COMMAND_EXECUTION_STATUS ? wait("clGetEventInfo", real) : real();
}

TAP(clSetEventCallback, cl_int, cl_event event, cl_int when,
    void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data) {
  return wait("clSetEventCallback",
              [&] { return __real_clSetEventCallback(event, when, callback, data); });
}

TAP(clGetEventProfilingInfo, cl_int, cl_event event, cl_profiling_info which, size_t size,
    void* value, size_t* used) {
  Recorder* const recorder = active;
  if (recorder == nullptr) return __real_clGetEventProfilingInfo(event, which, size, value, used);
  // The standard refuses until the command is complete. For one that was held back, NVIDIA's driver
  // answers all the same, with numbers that mean nothing.
  cl_int state = CL_COMPLETE;
  if (recorder->was_held_back(event)) {
    __real_clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  }
  const cl_int status = state == CL_COMPLETE
      ? __real_clGetEventProfilingInfo(event, which, size, value, used)
      : CL_PROFILING_INFO_NOT_AVAILABLE;
  recorder->note_read(event, which, status);
  return status;
}
// clang-format on

}  // namespace frame::opencl
