#include "supervisor.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

namespace frame {
namespace {

constexpr int verdict_descriptor = 3;
constexpr int token_descriptor = 4;

bool is_supervised = false;
std::array<char, 128> token{};

// Runs before every constructor, so that the token is gone before any of the student's code runs.
// That is too early for getenv.
void take_token(int /*argc*/, char** /*argv*/, char** environment) {
  for (; *environment != nullptr; ++environment) {
    is_supervised = is_supervised || std::strcmp(*environment, "LAB_SUPERVISED=1") == 0;
  }
  if (!is_supervised) return;
  char letter = 0;
  for (std::size_t i = 0; i + 1 < token.size(); ++i) {
    if (read(token_descriptor, &letter, 1) != 1 || letter == '\n') break;
    token[i] = letter;
  }
  close(token_descriptor);
}

[[gnu::used, gnu::section(".preinit_array")]] auto* const at_start = &take_token;

}  // namespace

bool supervised() { return is_supervised; }

void send_to_supervisor(JsonFields record) {
  record["token"] = token.data();
  // The line break ends anything that the student's code left on the descriptor.
  dprintf(verdict_descriptor, "\n%s", json_line(record).c_str());
}

}  // namespace frame
