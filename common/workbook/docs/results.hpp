// Makes the runs that the docs quote.
#pragma once

#include "workbook/docs/blocks.hpp"

namespace workbook {

/// Runs what an output or timeline block shows, on a real device, and stores the result.
void measure_block(const Workspace& workspace, const Block& block);

}  // namespace workbook
