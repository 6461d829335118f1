// Lab 06. This is the only file that you edit. measure.hpp says what each function must return.
#include "measure.hpp"

/// Returns one of an event's timestamps, in nanoseconds. This one is not a stage.
static cl_ulong timestamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  event.getProfilingInfo(which, &nanoseconds);
  return nanoseconds;
}

/// Returns how long one write to the device runs.
gputime::Duration write_time(const Numbers& n) {
  const cl::CommandQueue queue(n.context(), n.device());
  cl::Event write;
  GPUTIME_CL_CHECK(
      queue.enqueueWriteBuffer(n.buffer(), CL_TRUE, 0, n.bytes(), n.host(), nullptr, &write));
  GPUTIME_CL_CHECK(write.wait());
  return gputime::Nanoseconds(timestamp(write, CL_PROFILING_COMMAND_END) -
                              timestamp(write, CL_PROFILING_COMMAND_START));
}

/// Returns how long `scramble` runs.
gputime::Duration kernel_time(const Numbers& n) {
  cl::Event kernel;
  GPUTIME_CL_CHECK(n.queue().enqueueNDRangeKernel(n.scramble(), cl::NullRange, n.size(),
                                                  cl::NullRange, nullptr, &kernel));
  GPUTIME_CL_CHECK(n.queue().flush());
  return gputime::Nanoseconds(timestamp(kernel, CL_PROFILING_COMMAND_END) -
                              timestamp(kernel, CL_PROFILING_COMMAND_START));
}

/// Returns the rate at which one write moves data to the device.
gputime::Rate write_rate(const Numbers& n) {
  cl::Event write;
  GPUTIME_CL_CHECK(
      n.queue().enqueueWriteBuffer(n.buffer(), CL_FALSE, 0, n.bytes(), n.host(), nullptr, &write));
  GPUTIME_CL_CHECK(write.wait());
  const cl_ulong start = timestamp(write, CL_PROFILING_COMMAND_START);
  const cl_ulong end = timestamp(write, CL_PROFILING_COMMAND_END);
  const double elapsed = static_cast<double>(end - start) * 1e-9;
  const double kilobytes = static_cast<double>(n.bytes()) / 1000;
  return gputime::Rate::from_megabytes_per_second(kilobytes / elapsed);
}

/// Returns how long the device takes over `count` writes.
gputime::Duration batch_time(const Numbers& n, int count) {
  cl::Event write;
  for (int i = 0; i < count; ++i) {
    GPUTIME_CL_CHECK(n.queue().enqueueWriteBuffer(n.buffer(), CL_FALSE, 0, n.bytes(), n.host(),
                                                  nullptr, &write));
  }
  GPUTIME_CL_CHECK(n.queue().finish());
  return gputime::Nanoseconds(timestamp(write, CL_PROFILING_COMMAND_END) -
                              timestamp(write, CL_PROFILING_COMMAND_START));
}

/// Fetches the output of `scramble` through a map, and returns how long the map ran.
gputime::Duration map_time(const Numbers& n, std::span<cl_uint> result) {
  GPUTIME_CL_CHECK(n.queue().enqueueNDRangeKernel(n.scramble(), cl::NullRange, n.size()));
  cl::Event map;
  cl_int status = CL_SUCCESS;
  void* const mapped = n.queue().enqueueMapBuffer(n.buffer(), CL_FALSE, CL_MAP_READ, 0, n.bytes(),
                                                  nullptr, &map, &status);
  GPUTIME_CL_CHECK(status);
  std::copy_n(static_cast<const cl_uint*>(mapped), n.size(), result.begin());
  GPUTIME_CL_CHECK(n.queue().enqueueUnmapMemObject(n.buffer(), mapped));
  GPUTIME_CL_CHECK(n.queue().finish());
  return gputime::Nanoseconds(timestamp(map, CL_PROFILING_COMMAND_END) -
                              timestamp(map, CL_PROFILING_COMMAND_START));
}

/// On your own: makes the picture's negative, and returns how long each step ran.
StepTimes negative_times([[maybe_unused]] const Picture& picture) {
  // Write this one from nothing.
  return {};
}
