#pragma once

#include "workbook/student/standing.hpp"

namespace workbook {

/// Shows the student's prediction, if they made one. Once the lab has passed, their own program
/// can be believed, so it is run (once) for the truth to set beside it.
void show_prediction(const Workspace& workspace, const Standing& standing, int device,
                     const Environment& environment);

}  // namespace workbook
