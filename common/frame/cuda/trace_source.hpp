// Each back end has its own way to trace the device; CMakeLists.txt chooses the file.
#pragma once

#include <frame/tracing.hpp>

namespace frame {

TraceSource back_end_trace_source();

/// "default stream" for stream 0, "stream 2", and "GPU 1 stream 2" off the first device.
inline std::string stream_lane(unsigned device, unsigned stream) {
  return (device == 0 ? "" : "GPU " + std::to_string(device) + ' ') +
         (stream == 0 ? "default stream" : "stream " + std::to_string(stream));
}

/// How a call of the runtime is drawn on the host's lane.
inline TraceSpan::Kind kind_of_call(std::string_view name) {
  const bool waits = name.ends_with("Synchronize") || name == "cudaMemcpy";
  return waits ? TraceSpan::Kind::wait : TraceSpan::Kind::call;
}

}  // namespace frame
