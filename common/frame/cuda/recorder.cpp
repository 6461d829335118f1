#include "recorder.hpp"

#include <atomic>
#include <frame/tracing.hpp>
#include <gputime/buffer.hpp>
#include <utility>

namespace frame {
namespace {

// Enough for far more samples than fit in a stage's time limit. An endless loop must not also
// exhaust the memory, so calls past this many are made but not kept.
constexpr std::size_t most_calls = 1U << 18U;
constexpr std::size_t most_stamps = 1U << 16U;

std::atomic<Recorder*> active = nullptr;
thread_local bool inside_call = false;

std::uint64_t* stamp_memory() {
  // Never freed: pinning is slow, and the runtime is gone by the time a static is destroyed.
  static const auto* const memory = new gputime::PinnedBuffer<std::uint64_t>(most_stamps);
  return memory->data();
}

cudaMemoryType memory_type(const void* pointer) {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type;
}

void describe_copy(Call& copy) {
  const cudaMemoryType from = memory_type(copy.from);
  const cudaMemoryType to = memory_type(copy.to);
  if (from == cudaMemoryTypeDevice) {
    copy.direction = to == cudaMemoryTypeDevice ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  } else {
    copy.direction = to == cudaMemoryTypeDevice ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
  }
  copy.pinned = from == cudaMemoryTypeHost || to == cudaMemoryTypeHost;
  cudaGetDevice(&copy.device);
}

bool is_legacy(cudaStream_t stream) { return stream == nullptr || stream == cudaStreamLegacy; }

bool is_polled(Call::Kind kind) {
  return kind == Call::Kind::read_clock || kind == Call::Kind::read_cpu_clock ||
         kind == Call::Kind::query;
}

}  // namespace

Span keep_host_busy(Duration time) {
  const bool was_inside = std::exchange(inside_call, true);
  Span busy{host_now()};
  do {
    busy.end = host_now();
  } while (busy.length() < time);
  inside_call = was_inside;
  return busy;
}

Recorder::Recorder(const Plant& plant) : plant_(plant) {
  GPUTIME_CHECK(cudaGetDevice(&home_device_));
  if (plant.copy) stamp_memory();
  for (const int device : plant.devices) {
    GPUTIME_CHECK(cudaSetDevice(device));
    clocks_.try_emplace(device);
  }
  GPUTIME_CHECK(cudaSetDevice(home_device_));
  clocks_.try_emplace(home_device_);
  if (!tracing()) return;
  origin_.emplace();
  GPUTIME_CHECK(cudaEventRecord(*origin_));
  GPUTIME_CHECK(cudaEventSynchronize(*origin_));
  origin_time_ = host_now();
}

std::optional<Duration> Recorder::time_of(cudaEvent_t event) const {
  if (!origin_) return std::nullopt;
  float milliseconds = 0;
  if (cudaEventElapsedTime(&milliseconds, *origin_, event) == cudaSuccess) {
    return origin_time_ + gputime::Milliseconds(milliseconds);
  }
  cudaGetLastError();  // The event is another device's.
  return std::nullopt;
}

Recorder::~Recorder() { stop(); }

void Recorder::start() { active = this; }

void Recorder::stop() { active = nullptr; }

bool Recorder::listening() { return active != nullptr && !inside_call; }

std::vector<Call> Recorder::finish() {
  // An error that the student left unread is not the next trial's.
  cudaGetLastError();
  for (const auto& entry : clocks_) {
    GPUTIME_CHECK(cudaSetDevice(entry.first));
    GPUTIME_CHECK(cudaDeviceSynchronize());
  }
  GPUTIME_CHECK(cudaSetDevice(home_device_));
  for (const auto& [position, stamps] : stamps_of_) {
    if (stamps[1] == 0) continue;  // The copy is in a graph that was never launched.
    Call& copy = calls_[position];
    const DeviceClock& clock = clocks_.at(copy.device);
    copy.on_device = {clock.to_host(stamps[0]), clock.to_host(stamps[1])};
  }
  return std::move(calls_);
}

cudaError_t Recorder::pass_on(Call call, const std::function<cudaError_t()>& real) {
  Recorder& self = *active;
  inside_call = true;
  call.on_host.start = host_now();
  {
    const std::scoped_lock lock(self.mutex_);
    const int next = static_cast<int>(self.threads_.size());
    call.thread = self.threads_.try_emplace(std::this_thread::get_id(), next).first->second;
  }
  if (call.kind == Call::Kind::copy) describe_copy(call);
  call.captured = self.goes_into_graph(call);
  if (const Duration delay = self.ask(self.plant_.host, call); delay > Duration::zero()) {
    while (host_now() < call.on_host.start + delay) {
    }
  }

  std::uint64_t* stamps = nullptr;
  const bool planted = call.kind == Call::Kind::copy && self.plant_.copy &&
                       call.direction != cudaMemcpyHostToHost && self.clocks_.contains(call.device);
  call.status = planted ? self.make_copy(call, real, stamps) : real();
  call.on_host.end = host_now();
  if (call.kind == Call::Kind::elapsed_time && call.status == cudaSuccess) {
    call.elapsed = gputime::Milliseconds(*static_cast<const float*>(call.to));
    call.first_event_at = self.time_of(call.start_event);
  }
  self.follow_graphs(call);
  self.keep(call, stamps);
  inside_call = false;
  return call.status;
}

// Asking the runtime takes time, so it is done only during a capture. Asking about the legacy
// stream, which is never captured, could leave an error for the student to find.
bool Recorder::goes_into_graph(const Call& call) const {
  const bool is_work = call.kind == Call::Kind::copy || call.kind == Call::Kind::memset ||
                       call.kind == Call::Kind::record_event;
  if (captures_ == 0 || !is_work || is_legacy(call.stream)) return false;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(call.stream, &status);
  return status != cudaStreamCaptureStatusNone;
}

void Recorder::follow_graphs(Call& call) {
  const bool ended = call.status == cudaSuccess ||
                     call.status == cudaErrorStreamCaptureInvalidated ||
                     call.status == cudaErrorStreamCaptureUnjoined;
  if (call.kind == Call::Kind::end_capture && ended) --captures_;
  if (call.status != cudaSuccess) return;
  if (call.kind == Call::Kind::begin_capture) ++captures_;
  if (call.kind == Call::Kind::instantiate)
    call.graph = *static_cast<const cudaGraphExec_t*>(call.to);
}

Duration Recorder::ask(const Hook& hook, const Call& call) {
  if (!hook) return {};
  const std::scoped_lock lock(mutex_);
  return hook(call, calls_);
}

cudaError_t Recorder::make_copy(Call& copy, const std::function<cudaError_t()>& real,
                                std::uint64_t*& stamps) {
  // During a capture, a stamp in the legacy stream or a wait for it could spoil the graph, or take
  // the error that the student's own call has earned.
  if (captures_ > 0 && is_legacy(copy.stream)) return real();

  std::uint64_t* slot = nullptr;
  if (const std::scoped_lock lock(mutex_); stamps_used_ < most_stamps) {
    slot = stamp_memory() + stamps_used_;
    stamps_used_ += 2;
  }
  if (slot == nullptr) return real();

  slot[1] = 0;
  const Duration delay = ask(plant_.copy, copy);
  launch_stamp(copy.stream, slot, delay);
  if (copy.async) {
    const cudaError_t status = real();
    launch_stamp(copy.stream, slot + 1);
    if (status == cudaSuccess) stamps = slot;
    return status;
  }
  // A small blocking copy may return without waiting for its stream, and would dodge the delay.
  cudaStreamSynchronize(copy.stream);
  const cudaError_t status = real();
  copy.on_device = {clocks_.at(copy.device).to_host(*slot), host_now()};
  return status;
}

void Recorder::keep(const Call& call, const std::uint64_t* stamps) {
  const std::scoped_lock lock(mutex_);
  if (const auto latest = latest_call_.find(call.thread); latest != latest_call_.end()) {
    Call& before = calls_[latest->second];
    if (is_polled(call.kind) && call.kind == before.kind && call.status == before.status) {
      before.on_host.end = call.on_host.end;
      ++before.repeats;
      return;
    }
  }
  if (calls_.size() == most_calls) return;
  latest_call_[call.thread] = calls_.size();
  if (stamps != nullptr) stamps_of_[calls_.size()] = stamps;
  calls_.push_back(call);
}

}  // namespace frame
