#include "instructor/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>

#include "instructor/names.hpp"
#include "workbook/error.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

constexpr std::size_t largest_roster = 16 << 20;

struct Row {
  std::size_t line;
  std::vector<std::string> cells{""};
  bool unclosed_quote = false;

  std::string cell(std::optional<std::size_t> column) const {
    if (!column || *column >= cells.size()) return "";
    const std::string spaced = replaced(replaced(cells[*column], "\u00A0", " "), "\n", " ");
    return tidy_name(trimmed(spaced));
  }
};

std::vector<Row> rows_of(const std::string& text, char separator) {
  std::vector<Row> rows{{1}};
  std::size_t line = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    bool& quoted = rows.back().unclosed_quote;
    std::string& cell = rows.back().cells.back();
    line += c == '\n' ? 1 : 0;
    if (quoted && c == '"' && text[at + 1] == '"') {
      cell += text[++at];
    } else if (c == '"' && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && c == separator) {
      rows.back().cells.emplace_back();
    } else if (!quoted && c == '\n') {
      rows.push_back({line});
    } else {
      cell += c;
    }
  }
  return rows;
}

std::string spelling(std::string_view text) { return joined(words_of(text), ""); }

/// The columns with these headings, in the order of `headings`.
std::vector<std::size_t> columns(const Row& header, const std::vector<std::string>& headings) {
  std::vector<std::size_t> found;
  for (const std::string& heading : headings) {
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      if (spelling(header.cells[i]) == heading) found.push_back(i);
    }
  }
  return found;
}

std::optional<std::size_t> column(const Row& header, const std::vector<std::string>& headings) {
  const std::vector<std::size_t> found = columns(header, headings);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

/// The first is the id, and the rest are aliases.
std::vector<std::size_t> id_columns(const Row& header) {
  return columns(header, {"id", "studentid", "sid", "studentnumber", "idnumber", "sisuserid",
                          "username", "login", "sisloginid", "email", "emailaddress", "student"});
}

std::vector<Enrolled> students_below(const Row& header, const std::vector<Row>& rows,
                                     const std::string& file_name) {
  const std::vector<std::size_t> ids = id_columns(header);
  const auto full_name = column(header, {"name", "fullname", "studentname", "student"});
  const auto first_name = column(header, {"firstname", "givenname"});
  const auto last_name = column(header, {"lastname", "surname", "familyname"});
  const std::regex decimal(R"((\d+)[.,]0+)");  // a whole number that was formatted as 1001.0
  const std::regex rounded(R"(\d[.,]\d+[eE]\+\d+)");

  std::vector<Enrolled> roster;
  std::map<std::string, std::size_t> line_of;
  for (const Row& row : rows) {
    const auto refuse = [&](const std::string& why) {
      throw Error(Exit::bad_usage, fmt::format("{}, line {}: {}", file_name, row.line, why));
    };
    if (row.line <= header.line || row.cells == header.cells) continue;
    if (row.unclosed_quote) refuse("a quotation mark is never closed");
    Enrolled student{row.cell(ids[0]), row.cell(full_name)};
    if (words_of(student.id).empty()) student.id.clear();  // a rule of dashes, say
    if (std::smatch whole; student.id.size() < 32 && std::regex_match(student.id, whole, decimal)) {
      student.id = whole.str(1);
    }
    if (student.name.empty()) {
      student.name = trimmed(row.cell(first_name) + ' ' + row.cell(last_name));
    }
    // Canvas puts a row of points below its header.
    if (student.id.empty() && (student.name.empty() || student.name == "Points Possible")) continue;
    if (student.id.empty()) refuse(student.name + " has no id");
    if (student.id.size() < 32 && std::regex_match(student.id, rounded)) {
      refuse("the spreadsheet has rounded the id to " + student.id + "; format its column as text");
    }
    if (const auto [earlier, fresh] = line_of.emplace(student.id, row.line); !fresh) {
      refuse(fmt::format("the id {} is on line {} too", student.id, earlier->second));
    }
    for (std::size_t i = 1; i < ids.size(); ++i) student.aliases.push_back(row.cell(ids[i]));
    roster.push_back(student);
  }
  if (roster.empty()) throw Error(Exit::bad_usage, file_name + " lists no students");
  return roster;
}

}  // namespace

std::vector<Enrolled> parse_roster(const std::string& text, const std::string& file_name) {
  // A title may come first, and the separator goes with the spreadsheet's language. The header is
  // the widest row near the top that has an id column.
  constexpr std::size_t top = 20;
  const std::string lines = replaced(normalised(text), "\r", "\n");
  std::optional<Row> header;
  std::vector<Row> table;
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<Row> rows = rows_of(lines, separator);
    for (std::size_t i = 0; i < std::min(top, rows.size()); ++i) {
      const bool wider = !header || rows[i].cells.size() > header->cells.size();
      if (!wider || id_columns(rows[i]).empty()) continue;
      header = rows[i];
      table = rows;
    }
  }
  if (!header) {
    throw Error(Exit::bad_usage,
                file_name + " needs a header row with a column called id, username or email");
  }
  return students_below(*header, table, file_name);
}

std::vector<Enrolled> read_roster(const fs::path& file, const std::string& encoding) {
  if (fs::is_regular_file(file) && fs::file_size(file) > largest_roster) {
    throw Error(Exit::bad_usage, shown(file) + " is larger than a roster may be, 16 MiB");
  }
  const Converted roster = convert(read_file(file), encoding, "UTF-8");
  if (!roster.complete || roster.text.find('\0') != std::string::npos) {
    throw Error(Exit::bad_usage,
                fmt::format("{} is not {} text: save it as \"CSV UTF-8\", or name its encoding, as "
                            "in --roster-encoding windows-1252",
                            shown(file), encoding));
  }
  return parse_roster(roster.text, shown(file));
}

RosterIndex::RosterIndex(const std::vector<Enrolled>& roster) {
  for (const Enrolled& student : roster) {
    ids_.insert(student.id);
    const auto know = [&](const std::string& key) { by_spelling_[key].insert(student.id); };
    std::vector<std::string> handles = student.aliases;
    handles.push_back(student.id);
    for (const std::string& handle : handles) {
      know(spelling(handle));
      know(spelling(handle.substr(0, handle.find('@'))));
    }
    std::vector<std::string> words = words_of(student.name);
    for (std::size_t turn = 0; turn < words.size(); ++turn) {  // the family name first, or last
      know(joined(words, ""));
      std::rotate(words.begin(), words.begin() + 1, words.end());
    }
  }
}

std::set<std::string> RosterIndex::owners_of(const std::string& name) const {
  if (ids_.contains(name)) return {name};
  // Each run of words that spells someone counts, unless it lies inside a longer one that does.
  const std::vector<std::string> words = words_of(name);
  std::set<std::string> certain, possible;
  std::size_t covered = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    const std::set<std::string>* longest = nullptr;
    std::string run;
    for (std::size_t last = first; last < words.size(); ++last) {
      const auto found = by_spelling_.find(run += words[last]);
      if (found == by_spelling_.end() || last < covered) continue;
      longest = &found->second;
      covered = last + 1;
    }
    if (longest == nullptr) continue;
    (longest->size() == 1 ? certain : possible).insert(longest->begin(), longest->end());
  }
  // An id settles which of two namesakes is meant.
  if (certain.size() == 1 && possible.contains(*certain.begin())) return certain;
  certain.merge(possible);
  return certain;
}

}  // namespace workbook
