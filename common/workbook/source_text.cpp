#include "workbook/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "workbook/text.hpp"

namespace workbook {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Where the comment or literal that starts at `at` ends; `at` itself if none starts there.
std::size_t skip_comment_or_literal(std::string_view text, std::size_t at) {
  const auto after = [&](std::string_view closing, std::size_t from) {
    const auto found = text.find(closing, from);
    return found == npos ? text.size() : found + closing.size();
  };
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return after("\n", at);
  if (rest.starts_with("/*")) return after("*/", at + 2);
  if (rest.starts_with("R\"")) {
    return after(")" + std::string(rest.substr(2, rest.find('(') - 2)) + '"', at);
  }
  const bool separates_digits = at > 0 && is_word_character(text[at - 1]);  // as in 1'000
  if (rest[0] != '"' && (rest[0] != '\'' || separates_digits)) return at;
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != rest[0]) end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

/// The source with comments and literals turned into spaces.
std::string code_only(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t end = skip_comment_or_literal(source, at);
    code.replace(at, end - at, end - at, ' ');
    at = std::max(end, at + 1);
  }
  return code;
}

/// Skips spaces, then a bracketed group, and returns what follows it; npos if there is none.
std::size_t after_group(std::string_view code, std::size_t at, char opening, char closing) {
  at = code.find_first_not_of(" \t\r\n", at);
  if (at == npos || code[at] != opening) return npos;
  for (int depth = 0; at < code.size(); ++at) {
    if (code[at] == opening) ++depth;
    if (code[at] == closing && --depth == 0) return at + 1;
  }
  return npos;
}

}  // namespace

std::optional<TextRange> find_function(std::string_view source, std::string_view name) {
  const std::string code = code_only(source);
  for (auto at = code.find(name); at != npos; at = code.find(name, at + 1)) {
    if (at > 0 && is_word_character(code[at - 1])) continue;
    const auto end = after_group(code, after_group(code, at + name.size(), '(', ')'), '{', '}');
    if (end != npos) return TextRange{at, end};
  }
  return std::nullopt;
}

std::optional<std::string> function_text(std::string_view source, std::string_view name) {
  const auto range = find_function(source, name);
  if (!range) return std::nullopt;
  const std::size_t line_start = source.rfind('\n', range->begin) + 1;
  return std::string(source.substr(line_start, range->end - line_start)) + '\n';
}

std::optional<std::string> stray_difference(std::string starter, std::string solution,
                                            const std::vector<std::string>& functions) {
  starter = normalised(starter);
  solution = normalised(solution);
  for (const std::string& name : functions) {
    const auto broken = find_function(starter, name);
    const auto fixed = find_function(solution, name);
    if (!broken || !fixed) {
      return fmt::format("the {} doesn't define {}", broken ? "solution" : "starter", name);
    }
    const std::string original = starter.substr(broken->begin, broken->end - broken->begin);
    if (solution.compare(fixed->begin, fixed->end - fixed->begin, original) == 0) {
      return fmt::format("{} is the same in the starter and the solution", name);
    }
    solution.replace(fixed->begin, fixed->end - fixed->begin, original);
  }
  if (starter == solution) return std::nullopt;
  const auto first =
      std::mismatch(starter.begin(), starter.end(), solution.begin(), solution.end());
  return fmt::format("the solution differs outside the stages' functions, at the starter's line {}",
                     1 + std::count(starter.begin(), first.first, '\n'));
}

}  // namespace workbook
