// Coarse pictures of a machine, on which the program draws the student's intervals.
#pragma once

#include <frame/report.hpp>

#include "workload.hpp"

// Each point is the median of `samples` timings by events, fixed costs and all.
frame::Plot copy_curve(const Rig& rig, int samples);
frame::Plot read_curve(const Rig& rig, int samples);
frame::Plot occupy_curve(const Rig& rig, int samples);
