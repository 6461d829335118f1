// The picture of one trial: the host, each stream, and the windows that the student timed.
#pragma once

#include <frame/journal.hpp>
#include <frame/trace.hpp>

namespace frame {

/// `traced` is the back end's record, which may reach beyond the trial on both sides.
std::vector<TraceSpan> timeline_of(const Journal& journal, const std::vector<TraceSpan>& traced);

}  // namespace frame
