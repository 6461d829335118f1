#pragma once

#include <string>

#include "workbook/report/contents.hpp"

namespace workbook {

/// One HTML page that needs no other file and has no script. `style` is its style sheet.
std::string report_page(const ReportContents& contents, const std::string& style);

}  // namespace workbook
