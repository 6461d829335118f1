#include "workbook/build.hpp"

#include <doctest/doctest.h>

#include "workbook/recipe.hpp"

using namespace workbook;

TEST_CASE("a recipe's placeholders are filled once, and spaces stay inside their argument") {
  const Recipe recipe("cc\n{source}\n-o{work}/a.o\n-DX={1}\n\nld\n{program}\n");
  CHECK(recipe.commands("/my {work}/é.cu", "/w", "/p") ==
        std::vector<Arguments>{{"cc", "/my {work}/é.cu", "-o/w/a.o", "-DX={1}"}, {"ld", "/p"}});
}

TEST_CASE("a recipe runs under a prefix, and stops at the first command that fails") {
  const Built built = Recipe("true\n\nfalse\n\ntrue\n")
                          .cook("s", "w", "p", {.arguments = {"sh", "-c", "echo ran $0; $0"}});
  CHECK_FALSE(built.succeeded);
  CHECK(built.diagnostics == "ran true\nran false\n");
}

TEST_CASE("of Ninja's and Make's output only the compiler's words are kept") {
  const std::string said = "measure.cu: In function 'f':\nmeasure.cu:7:3: error: no\n";
  CHECK(compiler_diagnostics("[1/2] Building x.o\nFAILED: x.o\nc++ -Werror -c x\n" + said +
                             "ninja: build stopped: subcommand failed.\n") == said);
  CHECK(compiler_diagnostics("[ 50%] Building x.o\n" + said + "gmake[2]: *** [x.o] Error 1\n") ==
        said);
  CHECK(Built{false, said}.first_error() == "measure.cu:7:3: error: no");
  CHECK(Built{false, "ld: in f:\nx.cpp: undefined reference to `g'\ncollect2: error: ld\n"}
            .first_error() == "x.cpp: undefined reference to `g'");
}
