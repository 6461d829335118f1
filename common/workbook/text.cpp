#include "workbook/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <sstream>

namespace workbook {

std::string normalised(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return replaced(std::string(text), "\r\n", "\n");
}

std::string fingerprint(std::string_view text) {
  // FNV-1a. The result is stored, and std::hash may differ from one build to the next.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : normalised(text)) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::string> split_lines(std::string_view text) { return split(text, '\n'); }

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(space) - first + 1));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string printable(std::string_view text) {
  std::string safe = normalised(text);
  const auto steers = [](unsigned char c) {
    return (c < 32 && c != '\n' && c != '\t') || c == 127;
  };
  std::replace_if(safe.begin(), safe.end(), steers, '?');
  return safe;
}

std::string wrapped(std::string_view text, std::size_t indent, std::size_t width) {
  std::string result;
  for (std::string line : split_lines(text)) {
    while (indent + line.size() > width && width > indent) {
      const auto gap = line.rfind(' ', width - indent);
      if (gap == std::string::npos || gap <= line.find_first_not_of(' ')) break;
      result += std::string(indent, ' ') + line.substr(0, gap) + '\n';
      line.erase(0, gap + 1);
    }
    result += std::string(line.empty() ? 0 : indent, ' ') + line + '\n';
  }
  return result;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace workbook
