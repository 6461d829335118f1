#include "workbook/docs/blocks.hpp"

#include <doctest/doctest.h>

#include "workbook/error.hpp"

namespace workbook {
namespace {

std::string named(const Block& block) {
  return block.kind + '/' + block.subject + '/' + block.detail + '\n';
}

}  // namespace

TEST_CASE("only the inside of a generated block is replaced") {
  CHECK(refilled("a\r\n<!-- code: f.cu main -->\r\n```\r\nold\r\n```\r\n<!-- end -->\r\nb\r\n",
                 named) == "a\n<!-- code: f.cu main -->\ncode/f.cu/main\n<!-- end -->\nb\n");
  const std::string quoted = "```\n<!-- code: f.cu -->\n```\n<!-- a remark -->\n";
  CHECK(refilled(quoted, named) == quoted);
}

TEST_CASE("a block with no end is refused, not filled to the end of the page") {
  CHECK_THROWS_AS(refilled("<!-- output: 01.solution -->\nprose\n", named), Error);
}

}  // namespace workbook
