#include <doctest/doctest.h>

#include <gputime/random.hpp>
#include <gputime/units.hpp>
#include <initializer_list>
#include <stdexcept>
#include <string>

using namespace gputime;

namespace {

template <class Parse>
void expect_refused(Parse parse, const std::string& reason,
                    std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) {
    CAPTURE(text);
    const std::string opening = std::string("'").append(text).append("' ").append(reason);
    CHECK_THROWS_WITH_AS(parse(text), doctest::Contains(opening.c_str()), std::invalid_argument);
  }
}

}  // namespace

TEST_CASE("a size is a number and an optional unit") {
  CHECK(parse_bytes("4096") == 4_KiB);
  CHECK(parse_bytes("256B") == 256_B);
  CHECK(parse_bytes("64MiB") == 64_MiB);
  CHECK(parse_bytes("64 mib") == 64_MiB);
  CHECK(parse_bytes("0.5KiB") == 512_B);
  CHECK(parse_bytes("1.5 GB") == 1'500'000'000_B);
  CHECK(parse_bytes("8GiB") == 8_GiB);
  CHECK(parse_bytes("1e6") == 1'000'000_B);
}

TEST_CASE("a size is at least 1 B and at most 1 PiB") {
  CHECK(parse_bytes("1") == 1_B);
  CHECK(parse_bytes("1024TiB") == 1024 * 1024_GiB);
  expect_refused(parse_bytes, "is zero", {"0", "0MiB", "0.0", "-0"});
  expect_refused(parse_bytes, "is negative", {"-1", "-64MiB"});
  // The second and third are 2⁶⁴ + 1 and 2⁶⁴, which wrap to small numbers.
  expect_refused(parse_bytes, "is too large",
                 {"1125899906842625", "18446744073709551617", "16777216TiB", "1e308TB"});
  expect_refused(parse_bytes, "is out of range", {"1e999"});
}

TEST_CASE("a size that is malformed or has a part of a byte is refused") {
  expect_refused(parse_bytes, "is not a size",
                 {"", " ", "MiB", "64M", "64MiBs", "64 MiB x", "1,024", "1.2.3", "0x10", "nan",
                  "inf", "--1", "5ms"});
  expect_refused(parse_bytes, "is not a whole number", {"0.5", "1.1KiB", "1e-9", "1000000000.5"});
}

TEST_CASE("a time needs its unit, unless it is 0") {
  CHECK(parse_duration("0") == Duration(0));
  CHECK(parse_duration("2s") == Duration(2));
  CHECK(Milliseconds(parse_duration("1.5 ms")).count() == doctest::Approx(1.5));
  CHECK(Microseconds(parse_duration("250us")).count() == doctest::Approx(250));
  CHECK(Nanoseconds(parse_duration("32ns")).count() == doctest::Approx(32));
  CHECK(parse_duration("250µs") == parse_duration("250us"));
  expect_refused(parse_duration, "is not a time", {"", "5", "ms", "5 min", "5MiB", "nans", "infs"});
  expect_refused(parse_duration, "is negative", {"-1ms"});
  expect_refused(parse_duration, "is out of range", {"1e999s"});
}

TEST_CASE("property: every size up to the limit is read exactly") {
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto count = random.between<std::uint64_t>(1, std::uint64_t{1} << random.between(0, 50));
    REQUIRE(parse_bytes(std::to_string(count)).count() == count);
  }
}

TEST_CASE("property: decimals with no exact binary form still give the exact size") {
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto thousandths = random.between<std::uint64_t>(1, 999'999);
    const std::string number = std::to_string(thousandths / 1000) + "." +
                               std::to_string(1000 + thousandths % 1000).substr(1);
    CAPTURE(number);
    REQUIRE(parse_bytes(number + "kB").count() == thousandths);
    REQUIRE(parse_bytes(number + "GB").count() == thousandths * 1'000'000);
  }
}
