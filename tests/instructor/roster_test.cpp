#include "instructor/roster.hpp"

#include <doctest/doctest.h>

#include "instructor/names.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

std::string ids_in(const std::string& text) {
  std::vector<std::string> ids;
  try {
    for (const Enrolled& student : parse_roster(text, "r.csv")) ids.push_back(student.id);
  } catch (const std::exception& error) {
    return error.what();
  }
  return joined(ids, " ");
}

TEST_CASE("a roster reads the same however a spreadsheet saved it") {
  for (const char* text : {
           "id,name\n007,A\nb2,B\n",
           "\xEF\xBB\xBFName;Student ID\r\nA, A;007\r\n\"B; \"\"B\"\"\";b2",
           "sep=\t\nname\tID\nA\t 007 \n\t\n\nB\tb2\n",
           "Class list, spring\n\n,SID,Name\n,007,\"A\nA\"\n,b2,B\n,,\n",
           "```\nid\n007.0\nb2\n```\n",
           "id\r007\rb2\r",
           "Student,ID,SIS Login ID\n    Points Possible,,\nA,007,a\nB,b2,b\n",
       }) {
    CAPTURE(text);
    CHECK(ids_in(text) == "007 b2");
  }
}

TEST_CASE("a roster that could lose a student is refused, with the line") {
  CHECK(ids_in("id,name\n1,A\n1,B\n") == "r.csv, line 3: the id 1 is on line 2 too");
  CHECK(ids_in("id,name\n1,A\n,B\n") == "r.csv, line 3: B has no id");
  CHECK(ids_in("id,name\n1,\"A\n2,B\n") == "r.csv, line 2: a quotation mark is never closed");
  CHECK(contains(ids_in("id\n1.23E+11\n"), "rounded"));
  CHECK(contains(ids_in("1,A\n2,B\n"), "needs a header row"));
  CHECK(ids_in("id,name\n") == "r.csv lists no students");
}

TEST_CASE("a submission's name finds its owner, or all who could be") {
  const RosterIndex index(
      parse_roster("id,first name,last name,email\n0042,Zoé,Über,zu@example.org\n43,Red,Fox,\n"
                   "44,Big Red,Fox,\n45,Grey,Owl,\n46,Grey,Owl,\n47,学生,甲,\n48,学生,乙,\n",
                   "r.csv"));
  const auto owners = [&](const std::string& name) {
    const std::set<std::string> ids = index.owners_of(name);
    return joined({ids.begin(), ids.end()}, " ");
  };
  for (const char* name : {"0042", "42", "lab1_0042_late", "ZOE UBER", "Über, Zoé", "zu",
                           "Zoe\u0301 U\u0308ber", "uberzoe_991_17_submission"}) {
    CAPTURE(name);
    CHECK(owners(name) == "0042");
  }
  CHECK(owners("Big Red Fox") == "44");
  CHECK(owners("Red Fox") == "43");
  CHECK(owners("学生 乙") == "48");
  CHECK(owners("Grey Owl") == "45 46");
  CHECK(owners("Grey Owl 46") == "46");
  CHECK(owners("Red Fox 45") == "43 45");
  CHECK(owners("420").empty());
}

TEST_CASE("no id names a file outside its folder, or another id's file") {
  CHECK(file_name_for("../a") == "%2E.%2Fa");
  CHECK(file_name_for("a/b") != file_name_for("a%2Fb"));
  CHECK(file_name_for(std::string(300, 'a')).size() < 255);
  CHECK(tidy_name("a\nb\xE9é") == "a%0Ab%E9é");
}

}  // namespace
}  // namespace workbook
