#include <array>
#include <cstdio>
#include <gputime/verify.hpp>

namespace gputime {

std::string to_string(const Mismatch& mismatch) {
  std::array<char, 128> text{};
  std::snprintf(text.data(), text.size(), "element %zu is %.12g, and should be %.12g",
                mismatch.index, mismatch.got, mismatch.expected);
  return text.data();
}

}  // namespace gputime
