#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <map>

#include "workbook/command.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

struct Entry {
  std::string name;
  std::string summary;
  Command* command;
};

std::map<std::pair<Audience, std::string>, Entry>& registry() {
  static std::map<std::pair<Audience, std::string>, Entry> entries;
  return entries;
}

/// CLI11 would read "-1" as a huge unsigned number, and "010" as eight.
void add_number(CLI::App& app, const std::string& name, std::uint64_t least, std::uint64_t most,
                const std::string& help, const std::function<void(std::uint64_t)>& store) {
  const auto parse = [=](const CLI::results_t& words) {
    const std::string& word = words.back();
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || *end != '\0' || number < least || number > most) {
      throw Error(Exit::bad_usage, fmt::format("{} is a whole number from {} to {}, not '{}'", name,
                                               least, most, printable(word)));
    }
    store(number);
    return true;
  };
  app.add_option(name, CLI::callback_t(parse), help)->type_name("N");
}

CLI::Option* add_text(CLI::App& app, const std::string& name, std::string& value,
                      const std::string& help) {
  const auto store = [&value, name](const CLI::results_t& words) {
    if (words.back().empty()) throw Error(Exit::bad_usage, name + " can't be empty");
    value = words.back();
    return true;
  };
  return app.add_option(name, CLI::callback_t(store), help)
      ->type_name(name[0] == '-' ? "TEXT" : "");
}

}  // namespace

void Options::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Options::text(const std::string& name, std::string& value, const std::string& help) {
  add_text(app_, name, value, help);
}

void Options::required(const std::string& name, std::string& value, const std::string& help) {
  add_text(app_, name, value, help)->required();
}

void Options::number(const std::string& name, int& value, int least, int most,
                     const std::string& help) {
  add_number(app_, name, least, most, help, [&value](auto n) { value = static_cast<int>(n); });
}

void Options::number(const std::string& name, std::uint64_t& value, const std::string& help) {
  add_number(app_, name, 0, std::numeric_limits<std::uint64_t>::max(), help,
             [&value](auto n) { value = n; });
}

void Options::either(const std::string& one, const std::string& other) {
  app_.get_option(one)->excludes(app_.get_option(other));
}

const Arguments& Options::passed_on(const std::string& help, bool unknown_too) {
  app_.footer("Arguments after -- " + help);
  app_.allow_extras(unknown_too);
  return passed_on_;
}

void Options::lab(std::string& value) {
  text("lab", value, "3, 03 or the lab's name; by default, the one you are working on");
}

void Options::device(int& value) { number("--device", value, 0, 1023, "Which GPU (default 0)"); }

void Options::machine(std::string& value) {
  add_text(app_, "--machine", value, "Simulate the machine in this description")->type_name("FILE");
}

void register_command(const char* name, Audience audience, const char* summary, Command* command) {
  registry()[{audience, name}] = {name, summary, command};
}

Exit run_command_line(Arguments arguments, const Workspace& workspace) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  Arguments passed_on(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  if (arguments.empty() || arguments[0].starts_with("--backend")) {
    arguments.insert(arguments.begin(), "status");
  }
  if (arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }

  CLI::App app("GPU Timing Labs: learn to time GPU code. With no subcommand, says what to do next.",
               "./lab");
  app.footer("Exit codes: 0 passed, 1 failed, 2 bad usage or input, 77 can't run here.");
  constexpr std::array headings{"The course", "For students", "For instructors", ""};
  std::string backend = workspace.backend;
  CLI::App* chosen = nullptr;
  Command* command = nullptr;
  for (const auto& [key, entry] : registry()) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
    subcommand->group(headings.at(static_cast<std::size_t>(key.first)))->footer("");
    Options options(*subcommand, passed_on);
    entry.command->declare(options);
    add_text(*subcommand, "--backend", backend, "A real GPU or the simulator")
        ->type_name("cuda|sim");
    if (entry.name != arguments[0]) continue;
    chosen = subcommand;
    command = entry.command;
  }
  const auto bad_usage = [&](const std::string& what) {
    const std::string help = chosen == nullptr ? "--help" : chosen->get_name() + " --help";
    return Error(Exit::bad_usage,
                 fmt::format("{}; see {}", printable(what), workspace.command(help)));
  };
  if (chosen == nullptr && arguments[0] != "--help" && arguments[0] != "-h") {
    throw bad_usage("there is no subcommand '" + arguments[0] + "'");
  }

  try {
    app.require_subcommand(1);  // so that a later word, such as a file called "test", isn't one
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help) {
    app.exit(help);
    return Exit::passed;
  } catch (const CLI::ExtrasError&) {
    const bool takes_more = chosen != nullptr && !chosen->get_footer().empty();
    throw bad_usage(fmt::format("unexpected argument '{}'{}", app.remaining(true).at(0),
                                takes_more ? " (the program's own arguments go after --)" : ""));
  } catch (const CLI::ParseError& error) {
    throw bad_usage(error.what());
  }
  if (chosen == nullptr) throw bad_usage("a subcommand is needed");
  if (!passed_on.empty() && chosen->get_footer().empty()) {
    throw bad_usage(chosen->get_name() + " takes no arguments after --");
  }
  if (backend != workspace.backend) {
    throw bad_usage(fmt::format("this build is for the {} back end", workspace.backend));
  }
  passed_on = under(chosen->remaining(), passed_on);
  return command->run(workspace);
}

}  // namespace workbook
