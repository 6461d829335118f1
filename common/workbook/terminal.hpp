#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace workbook {

/// The values are the terminal's own codes.
enum class Style { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Whether the stream is a terminal that can move its cursor.
bool is_terminal(std::FILE* stream);

/// The text in that style, if standard output is a terminal and NO_COLOR is not set.
std::string styled(Style style, std::string_view text);

/// The columns that prose on standard output may take.
std::size_t text_width();

/// Shows one line of progress on standard error, over the one before, if that is a terminal. An
/// empty text clears the line.
void show_progress(std::string_view text);

/// Asks for a line on the terminal. With no terminal, or at the end of input, returns "".
std::string ask(std::string_view question);

}  // namespace workbook
