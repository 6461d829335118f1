#include "tokens.hpp"

#include <algorithm>
#include <string>

namespace sim {
namespace {

using Text = std::string_view;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) > 127;
}

// Each of these gives the length of what stands at the start of `text`.

std::size_t continuation(Text text) {
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

std::size_t through(Text text, Text closer, std::size_t from) {
  const std::size_t found = text.find(closer, from);
  return found == Text::npos ? text.size() : found + closer.size();
}

std::size_t line_comment(Text text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '\n') {
    end += std::max<std::size_t>(1, continuation(text.substr(end)));
  }
  return end;
}

std::size_t blank(Text text) {
  if (text.starts_with("//")) return line_comment(text);
  if (text.starts_with("/*")) return through(text, "*/", 2);
  return Text(" \t\r\n\f\v").find(text[0]) != Text::npos ? 1 : continuation(text);
}

// An open quote ends with its line, as the apostrophe in `#error can't` must.
std::size_t quoted(Text text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? std::max<std::size_t>(2, continuation(text.substr(end))) : 1;
  }
  return std::min(text.size(), end < text.size() && text[end] == text[0] ? end + 1 : end);
}

std::size_t raw_string(Text text) {
  for (const Text prefix : {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""}) {
    if (!text.starts_with(prefix)) continue;
    const std::size_t open = std::min(text.find('('), text.size());
    const std::string delimiter(text.substr(prefix.size(), open - prefix.size()));
    return through(text, ")" + delimiter + "\"", open);
  }
  return 0;
}

std::size_t word_or_number(Text text) {
  const auto continues = [&](std::size_t at) {
    if (is_word_character(text[at])) return true;
    const bool separator =
        text[at] == '\'' && at + 1 < text.size() && is_word_character(text[at + 1]);
    return is_digit(text[0]) && (separator || text[at] == '.');
  };
  std::size_t end = 1;
  while (end < text.size() && continues(end)) ++end;
  return end;
}

Token first_token(Text text, bool starts_line) {
  const auto token = [&](Token::Kind kind, std::size_t length) {
    return Token{kind, text.substr(0, length), starts_line};
  };
  if (const std::size_t length = raw_string(text)) return token(Token::Kind::literal, length);
  if (text[0] == '"' || text[0] == '\'') return token(Token::Kind::literal, quoted(text));
  if (is_digit(text[0])) return token(Token::Kind::literal, word_or_number(text));
  if (is_word_character(text[0])) return token(Token::Kind::word, word_or_number(text));
  const bool pair = text.starts_with("::") || text.starts_with("->") || text.starts_with("##");
  return token(Token::Kind::punctuation, pair ? 2 : 1);
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  bool starts_line = true;
  while (!source.empty()) {
    if (const std::size_t length = blank(source)) {
      starts_line = starts_line || source[0] == '\n';
      source.remove_prefix(length);
    } else {
      tokens.push_back(first_token(source, starts_line));
      starts_line = false;
      source.remove_prefix(tokens.back().text.size());
    }
  }
  return tokens;
}

}  // namespace sim
