// Just enough of C++'s grammar to tell code from comments and literals.
#pragma once

#include <string_view>
#include <vector>

namespace sim {

struct Token {
  enum class Kind { word, literal, punctuation };

  Kind kind;
  std::string_view text;  ///< A view of the source. Punctuation comes a character at a time, but
                          ///< for `::`, `->` and `##`.
  bool starts_line;       ///< A line that continues another with a backslash doesn't count.
};

/// The source without its comments and white space.
std::vector<Token> tokenize(std::string_view source);

}  // namespace sim
