#include "workbook/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "workbook/interrupt.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t columns(std::FILE* stream) {
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

}  // namespace

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) == 1 && variable("TERM") != "dumb";
}

std::string styled(Style style, std::string_view text) {
  if (!is_terminal(stdout) || !variable("NO_COLOR").empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text);
}

std::size_t text_width() { return std::clamp<std::size_t>(columns(stdout), 40, 100); }

void show_progress(std::string_view text) {
  if (is_terminal(stderr)) fmt::print(stderr, "\r\x1b[K{}", text.substr(0, columns(stderr) - 1));
}

std::string ask(std::string_view question) {
  if (isatty(STDIN_FILENO) != 1 || isatty(STDERR_FILENO) != 1) return {};
  std::fflush(stdout);
  fmt::print(stderr, "{} ", question);
  std::array<char, 1024> line{};
  const bool answered = std::fgets(line.data(), line.size(), stdin) != nullptr;
  throw_if_interrupted();
  return answered ? trimmed(line.data()) : "";
}

}  // namespace workbook
