// Plants times under which a pipeline must overlap, and says what kept a pass from doing so.
#pragma once

#include <frame/trials.hpp>
#include <frame/watch.hpp>

#include "passes.hpp"

/// Whether `call` gets or frees memory.
bool manages_memory(const frame::Call& call);

/// Skips the stage unless this device runs planted copies and kernels side by side.
void skip_unless_streams_overlap();

/// Plants times under which every sound pipeline overlaps by `step` or more. One copy out is
/// slow, and another in each round, so that no one stream is always the last to finish.
frame::Plant pipeline_plant(frame::Duration step, const Extent& extent, int round);

/// What kept the chunks of a complete pass from overlapping under that plant, if anything did.
std::optional<frame::Miss> find_serialisation(const frame::Journal& journal, const Pass& pass,
                                              frame::Duration step);
