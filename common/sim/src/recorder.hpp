#pragma once

#include <sim/record.hpp>

#include "timeline.hpp"

namespace sim {

/// Notes work on a device that ends now.
void record_on_device(SpanKind kind, const char* name, int device, int stream, Nanoseconds start);

/// Notes something that the calling thread did.
void record_on_host(SpanKind kind, const char* name, Nanoseconds start, Nanoseconds end);

}  // namespace sim
