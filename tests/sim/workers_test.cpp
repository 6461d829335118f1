// What run_workers promises. This file is linked once to real threads and once to the simulator.
#include <doctest/doctest.h>

#include <atomic>
#include <gputime/workers.hpp>
#include <vector>

using gputime::run_workers;
using gputime::StartLine;

TEST_CASE("no worker passes the start line before all have reached it, round after round") {
  constexpr int workers = 4;
  constexpr int rounds = 20;
  // Plain variables, so that ThreadSanitizer objects unless the start line orders them.
  std::vector<int> reached(workers, -1);
  std::vector<int> seen_in_step(workers);
  run_workers(workers, [&](int worker, StartLine& line) {
    for (int round = 0; round < rounds; ++round) {
      reached[worker] = round;
      line.wait();
      for (const int other : reached) seen_in_step[worker] += other == round ? 1 : 0;
      line.wait();
    }
  });
  CHECK(seen_in_step == std::vector<int>(workers, workers * rounds));
}

TEST_CASE("a worker that throws releases the others, and is named") {
  std::atomic<int> passed = 0;
  try {
    run_workers(3, [&](int worker, StartLine& line) {
      if (worker == 1) throw std::runtime_error("device 7 is gone");
      line.wait();
      line.wait();
      ++passed;
      throw std::runtime_error("a later failure");
    });
    FAIL("nothing was thrown");
  } catch (const gputime::WorkerError& error) {
    CHECK(error.worker() == 1);
    CHECK(std::string(error.what()) == "worker 1: device 7 is gone");
  }
  CHECK(passed == 2);
}

TEST_CASE("a worker that returns early releases the others") {
  std::atomic<int> passes = 0;
  run_workers(5, [&](int worker, StartLine& line) {
    for (int round = 0; round < worker; ++round, ++passes) line.wait();
  });
  CHECK(passes == 0 + 1 + 2 + 3 + 4);
}

TEST_CASE("each of 32 workers has its own thread-local variables") {
  thread_local int mine = -1;
  std::vector<int> found(32);
  run_workers(32, [&](int worker, StartLine& line) {
    mine = worker;
    line.wait();
    found[worker] = mine;
  });
  for (int worker = 0; worker < 32; ++worker) CHECK(found[worker] == worker);
  CHECK(mine == -1);
}

TEST_CASE("anything thrown is reported, and an absurd count is refused") {
  CHECK_THROWS_WITH(run_workers(1, [](int, StartLine&) { throw 3; }),
                    "worker 0: an exception of unknown type");
  for (const int count : {-1, 0, gputime::max_workers + 1}) {
    CHECK_THROWS_AS(run_workers(count, [](int, StartLine&) {}), std::invalid_argument);
  }
}
