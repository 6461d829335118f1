#include "instructor/names.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <clocale>

#include "instructor/digest.hpp"
#include "workbook/error.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

// iconv takes its plain spellings of letters from the locale, and libarchive its file names.
[[maybe_unused]] const char* const utf8_locale = std::setlocale(LC_CTYPE, "C.UTF-8");

bool continues_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Letters that have no Latin spelling stay as they are.
std::string without_accents(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0, end = 1; at < name.size(); at = end++) {
    while (end < name.size() && continues_a_letter(name[end])) ++end;
    const std::string_view letter = name.substr(at, end - at);
    const Converted ascii = letter.size() == 1 ? Converted{std::string(letter), true}
                                               : convert(letter, "UTF-8", "ASCII//TRANSLIT");
    plain += ascii.complete && ascii.text != "?" ? std::string_view(ascii.text) : letter;
  }
  return plain;
}

}  // namespace

Converted convert(std::string_view bytes, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw Error(Exit::bad_usage, "there is no encoding '" + printable(from) + "'");
  }
  std::string text(4 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return {text, in_left == 0};
}

std::string tidy_name(std::string_view name) {
  std::string tidy;
  const auto escape = [&](unsigned char byte) { tidy += fmt::format("%{:02X}", byte); };
  while (!name.empty()) {
    const Converted valid = convert(name, "UTF-8", "UTF-8");
    for (const unsigned char byte : valid.text) {
      if (byte < ' ' || byte == 127) {
        escape(byte);
      } else {
        tidy += static_cast<char>(byte);
      }
    }
    if (valid.complete) break;
    escape(name[valid.text.size()]);
    name.remove_prefix(valid.text.size() + 1);
  }
  return tidy;
}

std::string file_name_for(const std::string& id) {
  constexpr std::size_t longest = 200;  // a file system allows 255, and drafts add a suffix
  std::string name = replaced(replaced(id, "%", "%25"), "/", "%2F");
  if (name.starts_with('.')) name.replace(0, 1, "%2E");
  return name.size() <= longest ? name : digest(id);
}

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  std::string word;
  for (const char c : lower_case(without_accents(name)) + ' ') {
    const auto byte = static_cast<unsigned char>(c);
    if (byte > 127 || std::isalnum(byte) != 0) {
      if (word == "0" && std::isdigit(byte) != 0) word.clear();
      word += c;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, ""));
    }
  }
  return words;
}

}  // namespace workbook
