// Lab 05's file of samples, and what is reported from it.
#include "survey.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <frame/errors.hpp>
#include <fstream>

namespace {

using namespace std::chrono_literals;

struct ScratchFile {
  std::string path =
      std::filesystem::temp_directory_path() / ("survey " + std::to_string(getpid()));
  ~ScratchFile() { unlink(path.c_str()); }
};

Survey load_text(const std::string& text) {
  const ScratchFile file;
  std::ofstream(file.path) << text;
  return load(file.path);
}

const std::string header = "schema;device;backend;bytes;pause;gap_ns;obtained_gap_ns;latency_ns";

std::string with_latency(const std::string& cell) {
  return header + "\n1;A card;cuda;256;sleep;0;30;" + cell;
}

long long latency_of(const std::string& text) {
  return std::chrono::round<std::chrono::nanoseconds>(load_text(text).samples.at(0).latency)
      .count();
}

void check_refused(const std::string& text, const char* reason) {
  CHECK_THROWS_WITH_AS(load_text(text), doctest::Contains(reason), frame::UsageError);
}

}  // namespace

TEST_CASE("saved samples come back in order, with their source") {
  const Survey saved{"A \"big\", fast; card",
                     "cuda",
                     gputime::Bytes(256),
                     {{{Pause::busy, 10ms}, 10001us, 9us}, {{Pause::sleep, 0ms}, 30ns, 8123ns}}};
  const ScratchFile file;
  save(saved, file.path);
  const Survey loaded = load(file.path);
  CHECK(loaded.device == saved.device);
  CHECK(loaded.backend == "cuda");
  CHECK(loaded.size == saved.size);
  REQUIRE(loaded.samples.size() == 2);
  CHECK(loaded.samples[0].setting.pause == Pause::busy);
  CHECK(loaded.samples[0].setting.gap / 1ms == doctest::Approx(10));
  CHECK(loaded.samples[0].obtained / 1us == doctest::Approx(10001));
  CHECK(loaded.samples[1].latency / 1ns == doctest::Approx(8123));
}

TEST_CASE("a number is the same however a spreadsheet writes it") {
  for (const char* cell :
       {"1234000", "1,234,000", "1.234.000", "1 234 000", "1\u202f234\u202f000", "\"1,234,000.00\"",
        "1.234.000,00", "1234000,0", "1.234E+06", "1,234E+06"}) {
    CAPTURE(cell);
    CHECK(latency_of(with_latency(cell)) == 1'234'000);
  }
}

TEST_CASE("a spreadsheet's layout changes nothing") {
  const std::string row = "1;A card;cuda;256;sleep;0;30;8123";
  CHECK(latency_of("\xef\xbb\xbf" + header + "\r\n" + row + "\r\n;;;;;;;\r\n") == 8123);
  CHECK(latency_of("My samples\r\r" + header + '\r' + row) == 8123);
  CHECK(latency_of("Latency_ns\tnote\tschema\tdevice\tbackend\tbytes\tpause\tgap_ns\tobtained_gap_"
                   "ns\n8123\t\t1\tA card\tcuda\t256\tSleep\t0\t30\n") == 8123);
}

TEST_CASE("a file that can't be trusted is refused, with its line") {
  for (const char* cell : {"-5", "8.5", "NaN", "1e99", "12,34", "8 µs"})
    check_refused(with_latency(cell), "line 2: latency_ns is '");
  check_refused(with_latency(""), "line 2: latency_ns is missing");
  check_refused(with_latency("9\r\n1;Another;cuda;256;sleep;0;30;9"), "line 3: the device");
  check_refused(header + "\n2;A card;cuda;256;sleep;0;30;9", "schema is '2'");
  check_refused("gap_ns,latency_ns\n0,9", "one column named schema");
  check_refused(header, "no samples");
  check_refused("", "no line names the columns");
}

TEST_CASE("percentiles and the histogram count every sample, and p99 waits for 500") {
  Survey survey{"A card", "cuda", gputime::Bytes(256)};
  for (int i = 0; i < 500; ++i)
    survey.samples.push_back({{Pause::sleep, 0ms}, 0ms, i < 490 ? 10us : 100us});
  for (int i = 0; i < 499; ++i) survey.samples.push_back({{Pause::sleep, 1ms}, 1060us, 40us});
  frame::Section out;
  describe(survey, out);
  const auto row = [&](std::size_t table, std::size_t number) {
    std::string text;
    for (const frame::Value& cell : out.tables.at(table).rows.at(number))
      text += to_string(cell) + '|';
    return text;
  };
  CHECK(row(0, 0) == "none|0 s|500|10.0 µs|10.0 µs|100 µs|100 µs|");
  CHECK(row(0, 1) == "sleep 1.00 ms|1.06 ms|499|40.0 µs|40.0 µs|too few|40.0 µs|");
  CHECK(out.tables.at(1).columns.at(1) == "< 16");
  CHECK(row(1, 0) == "none|490|0|0|10|0|");
  CHECK(row(1, 1) == "sleep 1.00 ms|0|0|499|0|0|");
  CHECK(out.figures.back().value.number == doctest::Approx(4));
}
