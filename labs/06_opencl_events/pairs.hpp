// Transfers between every pair of pageable, pinned and device memory, timed by both clocks.
#pragma once

#include <frame/report.hpp>
#include <functional>
#include <gputime/cl_timers.hpp>

/// The fastest link between a host and any GPU, one way: NVLink-C2C. OpenCL doesn't say which link
/// a device has.
inline constexpr auto fastest_link = gputime::Rate::from_gigabytes_per_second(450);

/// Returns the middle one of `samples` runs by the host's clock. Its events are of
/// that same run.
gputime::opencl::Timing middle_run(const cl::CommandQueue& queue, int samples,
                                   const std::function<std::vector<cl::Event>()>& work);

/// Adds a table and a plot of batches of `transfers` transfers of this size.
void report_pairs(frame::Section& out, gputime::Bytes size, int transfers, int samples,
                  std::uint64_t seed);
