#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "translate.hpp"

using sim::translate;

namespace {

struct Piece {
  std::string before, after;
};

const std::vector<Piece> launches = {
    {"k<<<1, 2>>>(a);", "SIM_KERNEL(k)(1, 2)(a);"},
    {"k << <1, 2 >> > (a);", "SIM_KERNEL(k )( 1, 2 )  (a);"},
    {"k\n<<<g, // >>>\nb>>>\n(a);", "SIM_KERNEL(k\n)(g, // >>>\nb)\n(a);"},
    {"::a::b<T, (1 > 2)>::k<V<int>><<<g, b>>>();",
     "SIM_KERNEL(::a::b<T, (1 > 2)>::k<V<int>>)(g, b)();"},
    {"k<<<n >> 2, (a >>> b)>>>();", "SIM_KERNEL(k)(n >> 2, (a >>> b))();"},
    {"k<<<g, size<A<int>>>>>();", "SIM_KERNEL(k)(g, size<A<int>>)();"},
    {"if (x) k<<<1'000, 1>>>('\"');", "if (x) SIM_KERNEL(k)(1'000, 1)('\"');"},
    {"if (x) (*k)<<<1, 1>>>(); else::k<<<1, 1>>>();",
     "if (x) SIM_KERNEL((*k))(1, 1)(); else SIM_KERNEL(::k)(1, 1)();"},
    {"this->table[i + 1].k<<<1, 1>>>();", "SIM_KERNEL(this->table[i + 1].k)(1, 1)();"},
    {"return pick<T>(n)<<<1, 1>>>();", "return SIM_KERNEL(pick<T>(n))(1, 1)();"},
    {"T::template k<1><<<1, 1>>>();", "SIM_KERNEL(T::template k<1>)(1, 1)();"},
    {"\n#define RUN(k) (k)<<<1, \\\n 1>>>()\n", "\n#define RUN(k) SIM_KERNEL((k))(1, \\\n 1)()\n"},
    {"\n#define RUN(k) k##_2<<<1, 1>>>\n", "\n#define RUN(k) SIM_KERNEL(k##_2)(1, 1)\n"},
    {"\n#include <a>\n::k<<<1, 1>>>();", "\n#include <a>\nSIM_KERNEL(::k)(1, 1)();"},
    {"\n#pragma unroll 4\n", "\n  \n"},
};

const std::vector<std::string> left_alone = {
    "// k<<<1, 1>>>(a);\n",
    "// goes on \\\nk<<<1, 1>>>(a);\n",
    "/* k<<<1, 1>>>(a); \" */",
    R"(puts("\" k<<<1, 1>>>(a); \\");)",
    "f(u8R\"x(\" )\" k<<<1, 1>>>(a);\n)x\");",
    "c = '\\''; n = 0xFF'FF; d = L'<';",
    "friend S& operator<<<T>(S&, A<B<C<T>>>);",
    "\n#error can't __shared\n",
    "x = a << b >> c; // µ\n",
};

std::string with_crlf(const std::string& text) {
  std::string result;
  for (const char c : text) result += c == '\n' ? "\r\n" : std::string(1, c);
  return result;
}

}  // namespace

TEST_CASE("launches are rewritten and all else is left alone") {
  for (const Piece& piece : launches) CHECK(translate(piece.before) == piece.after);
  for (const std::string& text : left_alone) CHECK(translate(text) == text);
}

TEST_CASE("what stands around a piece doesn't change its translation, nor do line ends") {
  std::vector<Piece> pieces = launches;
  for (const std::string& text : left_alone) pieces.push_back({text, text});
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Piece whole;
    for (int i = 0; i < 8; ++i) {
      const Piece& piece = pieces[random() % pieces.size()];
      whole.before += piece.before;
      whole.after += piece.after;
    }
    REQUIRE(translate(whole.before) == whole.after);
    REQUIRE(translate(with_crlf(whole.before)) == with_crlf(whole.after));
  }
}

TEST_CASE("half-written code keeps its lines") {
  const char* const parts[] = {"<<<",
                               ">>>",
                               "k",
                               "(",
                               ")",
                               "[",
                               "]",
                               "<",
                               ">",
                               "::",
                               "\n",
                               ";",
                               " ",
                               "\"",
                               "'",
                               "R\"",
                               "/*",
                               "//",
                               "\\",
                               "1",
                               "#define ",
                               "__shared__ ",
                               "#pragma unroll"};
  std::mt19937 random(2);
  for (int round = 0; round < 5000; ++round) {
    std::string source;
    for (unsigned left = random() % 24; left > 0; --left)
      source += parts[random() % std::size(parts)];
    const std::string result = translate(source);
    CAPTURE(source);
    REQUIRE(std::count(result.begin(), result.end(), '\n') ==
            std::count(source.begin(), source.end(), '\n'));
  }
}

TEST_CASE("a file loses its byte order mark, and errors name the original") {
  CHECK(sim::translate_file("\xEF\xBB\xBFint x;", "/a \"b\"/é\\.cu") ==
        "#include <cuda_runtime.h>\n#line 1 \"/a \\\"b\\\"/é\\\\.cu\"\nint x;");
}
