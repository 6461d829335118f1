// Sets the workers together against each device alone.
#pragma once

#include <frame/report.hpp>

inline constexpr const char* alone_table = "Each device alone";
inline constexpr const char* worker_table = "Each worker";

/// Adds nothing unless the sections set_up and run_together both finished.
void report_scaling(const frame::Report& report, frame::Section& out);
