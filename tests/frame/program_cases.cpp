// A lab's program with no device, whose parts end in each of the ways that a part can.
#include <csignal>
#include <frame/platform.hpp>
#include <frame/sampling.hpp>
#include <thread>

using namespace std::chrono_literals;
using frame::Section;

const char* const frame::lab_name = "program_cases";
const char* const frame::whose_code = "student";

const char* frame::platform::backend() { return "none"; }
void frame::platform::add_flags(Flags& /*flags*/) {}
std::string frame::platform::open(std::uint64_t /*seed*/) { return "no device"; }

int main(int argc, char** argv) {
  frame::Program program("Made-up parts.", 1);
  program.section("finishes", "", [](Section& out) { out.add({"answer", 42, "", ""}); });
  program.section("throws", "", [](Section&) { throw std::runtime_error("on purpose"); });
  program.section("throws_no_reason", "", [](Section&) { throw std::runtime_error(""); });
  program.section("throws_a_number", "", [](Section&) { throw 1; });
  program.section("is_killed", "", [](Section&) { std::raise(SIGKILL); });
  program.section("exits", "", [](Section&) { std::exit(0); });
  program.section("hangs", "", [](Section&) { std::this_thread::sleep_for(1h); });
  program.section("sweeps", "", [&](Section&) {
    for (int step = 0; step < 150; ++step) {
      frame::sample(program.samples(), [] {
        std::this_thread::sleep_for(10ms);
        return 10ms;
      });
    }
  });
  program.section("creeps", "", [](Section&) {
    for (std::size_t done = 0; done < 1500; ++done) {
      std::this_thread::sleep_for(2ms);
      frame::progress(done, 10'000'000);
    }
  });
  program.section("throws_if_traced", "", [](Section&) {
    if (frame::tracing()) throw std::runtime_error("on purpose");
  });
  return program.run(argc, argv);
}
