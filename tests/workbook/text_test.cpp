#include "workbook/text.hpp"

#include <doctest/doctest.h>

#include "workbook/error.hpp"
#include "workbook/files.hpp"
#include "workbook/parallel.hpp"

using namespace workbook;

TEST_CASE("a file is the same with CRLF and a byte order mark, but not with an edit") {
  CHECK(fingerprint("\xEF\xBB\xBFint x;\r\n") == fingerprint("int x;\n"));
  CHECK(fingerprint("int x;\n") != fingerprint("int y;\n"));
  CHECK(fingerprint("a") == "af63dc4c8601ec8c");  // FNV-1a's published value; progress stores these
}

TEST_CASE("what a student printed can't steer the terminal") {
  CHECK(printable("a\x1b[2J\rb\tµs\n") == "a?[2J?b\tµs\n");
}

TEST_CASE("wrapping breaks between words and never inside one") {
  CHECK(wrapped("one two three", 2, 10) == "  one two\n  three\n");
  CHECK(wrapped("a_very_long_word", 2, 10) == "  a_very_long_word\n");
}

TEST_CASE("writing a file makes its folder, follows a link and leaves no draft") {
  const ScratchFolder scratch;
  write_file(scratch.path() / "new é/file", "first");
  fs::create_symlink("file", scratch.path() / "new é/link");
  write_file(scratch.path() / "new é/link", "second");
  CHECK(read_file(scratch.path() / "new é/file") == "second");
  CHECK(std::distance(fs::directory_iterator(scratch.path() / "new é"), {}) == 2);
  CHECK_THROWS_AS(write_file(scratch.path() / "new é/file/below", ""), Error);
  CHECK_THROWS_AS(read_file(scratch.path()), Error);
}

TEST_CASE("parallel work reaches every index once, and hands back a failure") {
  std::vector<int> visits(100);
  for_each_index(visits.size(), 3, [&](std::size_t index) { ++visits[index]; });
  CHECK(visits == std::vector<int>(100, 1));
  CHECK_THROWS_WITH(for_each_index(9, 3, [](std::size_t) { throw Error(Exit::failed, "no"); }),
                    "no");
}
