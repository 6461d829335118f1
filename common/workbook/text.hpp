#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// Drops a byte order mark and turns CRLF into LF, so that an editor's habits change nothing.
std::string normalised(std::string_view text);

/// A short checksum of the normalised text. It tells edits apart; it is no defence against forgery.
std::string fingerprint(std::string_view text);

/// A separator at the very end starts no further part.
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> split_lines(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string trimmed(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);

/// Replaces control characters, so that what a student's program printed can't steer the terminal.
std::string printable(std::string_view text);

/// Breaks each line between words to fit `width`, and puts `indent` spaces before every line.
std::string wrapped(std::string_view text, std::size_t indent, std::size_t width);

/// "1 stage", "2 stages".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace workbook
