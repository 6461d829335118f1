// Runs the simulator's programs as a user would.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

struct Outcome {
  int exit_code;
  std::string output;  ///< Standard output and standard error together.

  bool says(const std::string& text) const { return output.find(text) != std::string::npos; }
  bool is_one_line() const { return !output.empty() && output.find('\n') == output.size() - 1; }
};

/// Runs a shell command. "$BIN" is the folder of the programs, and "$FILE" is `file`.
inline Outcome run(const std::string& command, const std::string& file = "") {
  setenv("BIN", PROGRAMS, 1);
  setenv("FILE", file.c_str(), 1);
  FILE* const pipe = popen((command + " 2>&1").c_str(), "r");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

/// A file with an awkward name, which is removed afterwards.
struct ScratchFile {
  explicit ScratchFile(const std::string& text) { std::ofstream(path) << text; }
  ~ScratchFile() { std::remove(path.c_str()); }

  static inline int made = 0;
  const std::string path = std::filesystem::temp_directory_path() /
                           ("sim tést " + std::to_string(getpid()) + " " + std::to_string(++made));
};
