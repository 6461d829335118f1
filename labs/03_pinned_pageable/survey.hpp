// What lab 03's program measures by itself, for the student's figures to be set against.
#pragma once

#include <cstdint>
#include <frame/report.hpp>

/// Times copies of both kinds of memory, both ways, from 256 B to `largest`, and says after how
/// many of them pinning pays.
void report_sweep(frame::Section& out, gputime::Bytes largest, int samples, std::uint64_t seed);

/// Times a copy into pageable memory that nothing has touched, and the next copy into it.
void report_first_touch(frame::Section& out, gputime::Bytes size, std::uint64_t seed);

/// Adds the rate of a copy, flagged if no link could carry it.
void add_rate(frame::Section& out, const std::string& name, gputime::Bytes size,
              gputime::Duration time, const std::string& includes);
