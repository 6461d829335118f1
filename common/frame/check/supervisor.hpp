// The line to the workbook, when it is the workbook that started this check program.
#pragma once

#include "../report/json_line.hpp"

namespace frame {

/// Whether the environment has LAB_SUPERVISED=1.
bool supervised();

/// Writes `record`, with the run's token, to descriptor 3, where no printing can reach.
void send_to_supervisor(JsonFields record);

}  // namespace frame
