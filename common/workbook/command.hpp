// A subcommand is one file in commands/ that defines a Command and registers it:
//
//   const Registration<Reset> reset_command("reset", Audience::students, "Restore the starter");
#pragma once

#include <cstdint>
#include <string>

#include "workbook/error.hpp"
#include "workbook/workspace.hpp"

namespace CLI {
class App;
}

namespace workbook {

/// Declares a subcommand's arguments. It keeps CLI11, which is slow to compile, in one file.
/// A name with no dashes is positional.
class Options {
 public:
  Options(CLI::App& app, Arguments& passed_on) : app_(app), passed_on_(passed_on) {}

  void flag(const std::string& name, bool& value, const std::string& help);
  void text(const std::string& name, std::string& value, const std::string& help);
  void required(const std::string& name, std::string& value, const std::string& help);
  void number(const std::string& name, int& value, int least, int most, const std::string& help);
  void number(const std::string& name, std::uint64_t& value, const std::string& help);
  /// Two arguments, both declared already, that can't be given together.
  void either(const std::string& one, const std::string& other);
  /// Accepts arguments after `--`, and with `unknown_too` any others that aren't ours.
  const Arguments& passed_on(const std::string& help, bool unknown_too = false);

  // Those that many subcommands share.
  void lab(std::string& value);
  void device(int& value);
  void machine(std::string& value);

 private:
  CLI::App& app_;
  Arguments& passed_on_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& /*options*/) {}
  /// Throw Error for anything that should end in one line and an exit code.
  virtual Exit run(const Workspace& workspace) = 0;
};

/// The heading that `--help` lists a subcommand under.
enum class Audience { everyone, students, instructors, hidden };

void register_command(const char* name, Audience audience, const char* summary, Command* command);

template <class Type>
struct Registration {
  Registration(const char* name, Audience audience, const char* summary) {
    static Type command;
    register_command(name, audience, summary, &command);
  }
};

/// Parses the arguments and runs the subcommand; with none, the one called "status".
Exit run_command_line(Arguments arguments, const Workspace& workspace);

}  // namespace workbook
