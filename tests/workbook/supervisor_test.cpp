#include "workbook/supervisor.hpp"

#include <doctest/doctest.h>

#include "workbook/text.hpp"

using namespace workbook;

namespace {

/// Supervises a shell script, in which `record TOKEN STAGE STATUS` prints a record.
Verdict supervise(const std::string& script, Seconds limit = Seconds(60)) {
  const std::string prelude = R"(read token <&4
    record() { printf '{"token":"%s","stage":"%s","status":"%s","cause":"c","message":"m"}\n' "$@"; }
  )";
  return check_stage({.program = "check",
                      .stage = "one",
                      .seed = 7,
                      .like = {.arguments = {"sh", "-c", prelude + script}, .time_limit = limit}});
}

}  // namespace

TEST_CASE("a record with the run's token is the verdict") {
  const Verdict verdict =
      supervise("echo $LAB_SUPERVISED $0 $*; record $token one inconclusive >&3");
  CHECK(verdict.summary() == "inconclusive (c): m");
  CHECK(verdict.output == "1 check --stage one --seed 7 --device 0\n");
  CHECK(supervise("echo noise >&3; record $token one passed >&3").passed());
}

TEST_CASE("nothing else passes") {
  for (const char* script : {"exit 0", "record $token one passed", "record guess one passed >&3",
                             "record $token other passed >&3", "record $token one splendid >&3",
                             "echo \"[$token\" >&3"}) {
    CAPTURE(script);
    const Verdict verdict = supervise(script);
    CHECK(verdict.status == Status::failed);
    CHECK(verdict.cause == "no_verdict");
  }
}

TEST_CASE("crashes, endless loops and what isn't simulated have causes of their own") {
  CHECK(supervise("kill -SEGV $$").cause == "crashed");
  CHECK(supervise("exit 139").cause == "crashed");
  CHECK(supervise("sleep 600", Seconds(0.1)).cause == "timed_out");
  CHECK(supervise("echo simulator: no barriers >&2; exit 70").summary() ==
        "failed (not_simulated): simulator: no barriers");
}

TEST_CASE("only a pass of every stage is exit code 0") {
  const Verdict passed{.status = Status::passed};
  CHECK(exit_code_for({passed, passed}) == Exit::passed);
  CHECK(exit_code_for({passed, {.status = Status::inconclusive}}) == Exit::cannot_run);
  CHECK(exit_code_for({{.status = Status::skipped}, {.status = Status::failed}}) == Exit::failed);
}
