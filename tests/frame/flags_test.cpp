#include <doctest/doctest.h>

#include <frame/errors.hpp>
#include <frame/flags.hpp>

namespace {

using namespace gputime::literals;

struct Parsed {
  int samples = 10;
  std::uint64_t seed = 1;
  gputime::Bytes size = 1_KiB;
  std::string format = "table";
  std::vector<int> devices;
};

Parsed parse(std::vector<std::string> words) {
  Parsed parsed;
  frame::Flags flags("program", "");
  flags.add("--samples", parsed.samples, 1, 100, "");
  flags.add("--seed", parsed.seed, "");
  flags.add("--size", parsed.size, "");
  flags.add("--format", parsed.format, {"table", "csv"}, "");
  flags.add_list("--devices", "N", "", [&](const std::string& item) {
    parsed.devices.push_back(frame::parse_int(item, 0, 15));
  });
  words.insert(words.begin(), "program");
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());
  flags.parse(static_cast<int>(argv.size()), argv.data());
  return parsed;
}

}  // namespace

TEST_CASE("flags are read as people write them") {
  CHECK(parse({}).samples == 10);
  CHECK(parse({"--samples", "010"}).samples == 10);
  CHECK(parse({"--size=64MiB"}).size == 64_MiB);
  CHECK(parse({"--format", "table", "--format", "csv"}).format == "csv");
  CHECK(parse({"--devices", "0, 2,3"}).devices == std::vector{0, 2, 3});
}

TEST_CASE("a bad value is refused with the flag's name") {
  CHECK_THROWS_WITH_AS(parse({"--samples", "0"}),
                       "--samples: '0' is not a whole number from 1 to 100", frame::UsageError);
  CHECK_THROWS_WITH_AS(parse({"--size=-4"}), "--size: '-4' is negative", frame::UsageError);
  CHECK_THROWS_WITH_AS(parse({"--format", "xml"}), "--format: 'xml' is not one of table, csv",
                       frame::UsageError);
  CHECK_THROWS_AS(parse({"--seed=-1"}), frame::UsageError);
  CHECK_THROWS_AS(parse({"--seed", "18446744073709551616"}), frame::UsageError);
  CHECK_THROWS_AS(parse({"--devices", "0,,1"}), frame::UsageError);
  CHECK_THROWS_AS(parse({"--unknown"}), frame::UsageError);
}
