#include "api.hpp"
#include "fiber.hpp"

using namespace sim;

namespace {

void spend_on_call() { spend_us(runtime().machine.host.other_call_us); }

void make_stream(cudaStream_t* stream, unsigned flags) {
  spend_us(runtime().machine.host.launch_call_us);
  require(stream != nullptr && flags <= cudaStreamNonBlocking);
  *stream = create_stream(flags);
}

void make_event(cudaEvent_t* event, unsigned flags) {
  const Device& device = current_device();
  spend_on_call();
  require(event != nullptr && flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
  *event = runtime().new_handle<cudaEvent_t>();
  runtime().events.emplace(*event, Event{device.number, flags});
}

Event& find_event(cudaEvent_t handle) {
  const auto found = runtime().events.find(handle);
  require(found != runtime().events.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

std::vector<OperationPtr> work_before(const Event& event) {
  if (event.record) return {event.record};
  return {};
}

void take_timestamp(const OperationPtr& operation) {
  timeline().in(runtime().overhead(runtime().machine.device.event_overhead_us),
                [operation] { finish(operation, SpanKind::event, "event", timeline().now()); });
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return api_call(__func__, [&] { make_stream(stream, cudaStreamDefault); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call(__func__, [&] { make_stream(stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return api_call(__func__, [&] { make_stream(stream, flags); });
}

// A range of 0 to 0 is how a device says that it has no priorities.
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api_call(__func__, [&] {
    spend_on_call();
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = 0;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call(__func__, [&] {
    spend_on_call();
    require(flags != nullptr);
    *flags = find_stream(stream)->blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&] {
    spend_on_call();
    require(runtime().streams.contains(stream), cudaErrorInvalidResourceHandle);
    find_stream(stream)->destroyed = true;
    runtime().streams.erase(stream);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    query(*found->device, work_in(*found));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    wait_for(*found->device, work_in(*found));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_on_call();
    require(flags == cudaEventWaitDefault);
    const OperationPtr record = find_event(event).record;
    if (record) enqueue(found, [](const OperationPtr& operation) { finish(operation); }, {record});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_us(runtime().machine.host.launch_call_us);
    require(function != nullptr);
    enqueue(found, [=](const OperationPtr& operation) {
      if (operation->stream->device->fault != cudaSuccess) return finish(operation);
      fiber::start([=] {
        // One of the driver's threads has to wake up to make the call.
        fiber::pause_until(timeline().after(runtime().overhead(runtime().machine.host.wake_up_us)));
        const Nanoseconds start = timeline().now();
        function(data);
        finish(operation, SpanKind::host_function, "host function", start);
      });
    });
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return api_call(__func__, [&] { make_event(event, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call(__func__, [&] { make_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&] {
    current_device();
    spend_on_call();
    require(runtime().events.erase(event) == 1, cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamPtr found = find_stream(stream);
    spend_us(runtime().machine.host.event_call_us);
    require(find_event(event).device == found->device->number, cudaErrorInvalidResourceHandle);
    const OperationPtr record = enqueue(found, take_timestamp);
    find_event(event).record = record;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call(__func__, [&] {
    const Event& found = find_event(event);
    query(device_numbered(found.device), work_before(found));
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] {
    const Event& found = find_event(event);
    wait_for(device_numbered(found.device), work_before(found),
             (found.flags & cudaEventBlockingSync) != 0);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api_call(__func__, [&] {
    current_device();
    spend_on_call();
    require(milliseconds != nullptr);
    const Event& first = find_event(start);
    const Event& second = find_event(stop);
    const bool timed = ((first.flags | second.flags) & cudaEventDisableTiming) == 0;
    require(timed && first.record && second.record && first.device == second.device,
            cudaErrorInvalidResourceHandle);
    caller().not_ready = !first.record->done || !second.record->done;
    if (caller().not_ready) return;
    *milliseconds =
        static_cast<float>(static_cast<double>(second.record->end - first.record->end) / 1e6);
  });
}
