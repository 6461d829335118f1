#include "instructor/submission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "instructor/names.hpp"
#include "instructor/zip_reader.hpp"
#include "workbook/error.hpp"
#include "workbook/interrupt.hpp"
#include "workbook/student/hand_in.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

constexpr std::uintmax_t largest_zip = 256 << 20;
constexpr std::uintmax_t most_inner_zip_bytes = 16 << 20;  // these are unpacked in memory
constexpr std::size_t most_entries = 50'000;
constexpr std::size_t most_candidates = 200;

struct PastLimit {
  std::string message;
};

/// Collects every file that has one of the names we look for.
class Search {
 public:
  void look_at(const fs::path& handed_in) {
    const fs::path name = tidy_name(handed_in.filename().string());
    const fs::file_type type = fs::symlink_status(handed_in).type();
    try {
      if (type == fs::file_type::directory) {
        look_in_folder(handed_in, name);
      } else if (type == fs::file_type::regular && is_zip(name)) {
        look_in_zip_file(handed_in, name);
      } else {
        note("not_a_zip", name.string() + " is neither a folder nor a zip");
      }
    } catch (const fs::filesystem_error& error) {
      note("unreadable",
           fmt::format("{} can't be read: {}", name.string(), error.code().message()));
    }
  }

  void note(const char* cause, const std::string& message) {
    if (troubles.size() < most_candidates) troubles.push_back({cause, message});
  }

  /// Whether the file came with a whole checkout: a solution, or the library's own measure.cpp.
  bool came_with_the_course(const fs::path& file) const {
    for (fs::path above = file.parent_path(); !above.empty(); above = above.parent_path()) {
      const bool ours = above.filename() == "solutions" || above.filename() == "common";
      if (ours && checkouts_.contains(above.parent_path())) return true;
    }
    return false;
  }

  std::vector<FoundFile> candidates;
  std::vector<FoundFile> troubles;

 private:
  static bool is_zip(const fs::path& path) { return lower_case(path.extension()) == ".zip"; }

  void count_entry() {
    throw_if_interrupted();
    if (++entries_ <= most_entries) return;
    throw PastLimit{fmt::format("the submission holds more than {} files", most_entries)};
  }

  void consider(const fs::path& path, fs::file_type type, std::uintmax_t size,
                const std::function<std::string()>& read) {
    const fs::path above = path.parent_path().parent_path();
    if (above.filename() == "labs") checkouts_.insert(above.parent_path());
    const std::string name = lower_case(path.filename());
    if (name != "measure.cu" && name != "measure.cpp" && name != answers_file_name) return;
    if (candidates.size() == most_candidates) {
      throw PastLimit{
          fmt::format("the submission holds more than {} files to grade", most_candidates)};
    }
    FoundFile file{.path = path};
    if (type != fs::file_type::regular) {
      file = {"link", path.string() + " is a link or a special file, which is never read", path};
    } else if (size > largest_file_to_hand_in) {
      file = {"too_large", too_large_to_hand_in(path, size), path};
    } else {
      try {
        file.text = replaced(normalised(read()), "\r", "\n");
      } catch (const std::runtime_error& error) {
        file = {"unreadable", fmt::format("{} can't be read: {}", path.string(), error.what()),
                path};
      }
    }
    candidates.push_back(file);
  }

  void look_in_folder(const fs::path& folder, const fs::path& name) {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      count_entry();
      const fs::path& real = entry->path();
      const fs::path path = name / tidy_name(real.lexically_relative(folder).string());
      const fs::file_type type = entry->symlink_status().type();
      const bool regular = type == fs::file_type::regular;
      if (is_clutter(real.filename())) {
        entry.disable_recursion_pending();
      } else if (regular && is_zip(path)) {
        look_in_zip_file(real, path);
      } else if (type == fs::file_type::symlink && entry->is_directory()) {
        note("link", path.string() + " is a link, which is never followed");
      } else if (type != fs::file_type::directory) {
        consider(path, type, regular ? entry->file_size() : 0, [&] { return read_file(real); });
      }
    }
  }

  void look_in_zip_file(const fs::path& file, const fs::path& name) {
    if (fs::file_size(file) > largest_zip) {
      note("too_large",
           fmt::format("{} is larger than a zip may be, {} MiB", name.string(), largest_zip >> 20));
    } else {
      look_in_zip([&] { return ZipReader::of_file(file); }, name, true);
    }
  }

  void look_in_zip(const std::function<ZipReader()>& open, const fs::path& name, bool outermost) {
    try {
      ZipReader zip = open();
      while (const auto entry = zip.next()) {
        count_entry();
        const fs::path inside = fs::path(tidy_name(entry->path)).lexically_normal();
        const fs::path path = name / inside;
        if (inside.is_absolute() || inside.string().starts_with("../")) {
          note("outside",
               fmt::format("{} names {}, which is outside it", name.string(), inside.string()));
        } else if (entry->type == fs::file_type::directory ||
                   std::any_of(inside.begin(), inside.end(), is_clutter)) {
          continue;
        } else if (!is_zip(inside)) {
          consider(path, entry->type, entry->size, [&] { return zip.read(entry->size); });
        } else if (outermost && entry->size <= most_inner_zip_bytes - inner_zip_bytes_) {
          inner_zip_bytes_ += entry->size;
          const std::string bytes = zip.read(entry->size);
          look_in_zip([&] { return ZipReader::of_bytes(bytes); }, path, false);
        } else {
          note("too_large", fmt::format("{} was not opened: zips inside a zip may go one level "
                                        "deep, and take {} MiB in all",
                                        path.string(), most_inner_zip_bytes >> 20));
        }
      }
    } catch (const BrokenZip& error) {
      note("broken_zip", fmt::format("{} is a broken zip: {}", name.string(), error.what()));
    }
  }

  std::set<fs::path> checkouts_;
  std::size_t entries_ = 0;
  std::uintmax_t inner_zip_bytes_ = 0;
};

/// Two digits and an underscore, as every lab's folder starts.
bool is_named_like_a_lab(const std::string& folder) {
  return folder.find_first_not_of("0123456789") == 2 && folder[2] == '_';
}

/// The lab that the nearest folder above the file is named after; "01_vector_add (1)" and
/// "01 Vector Add" count. Empty for a stray file, as when it is uploaded alone. Nothing for the
/// file of a lab that is not among `labs`, whatever the zip around it is called.
std::optional<std::string> lab_of(const fs::path& file, const std::vector<Lab>& labs) {
  for (fs::path above = file.parent_path(); !above.empty(); above = above.parent_path()) {
    const std::string folder = ' ' + joined(words_of(above.filename().string()), " ") + ' ';
    for (const Lab& lab : labs) {
      if (contains(folder, ' ' + joined(words_of(lab.name), " ") + ' ')) return lab.name;
    }
    if (above == file.parent_path() && is_named_like_a_lab(above.filename())) return std::nullopt;
  }
  return "";
}

std::string paths_of(const std::vector<FoundFile>& files) {
  std::set<std::string> paths;
  for (const FoundFile& file : files) paths.insert(file.path);
  return joined({paths.begin(), paths.end()}, " and ");
}

FoundFile the_only_one(std::vector<FoundFile> files, const FoundFile& if_none) {
  if (files.empty()) return if_none;
  std::sort(files.begin(), files.end(), [](auto& a, auto& b) { return a.path < b.path; });
  for (const FoundFile& file : files) {
    if (file.text == files[0].text && file.cause == files[0].cause) continue;
    return {"two_candidates", paths_of(files) + " differ, and only one can be graded"};
  }
  return files[0];
}

}  // namespace

bool is_clutter(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "CMakeFiles";
}

Submission read_submission(const std::vector<fs::path>& handed_in, const std::vector<Lab>& labs) {
  Search search;
  try {
    for (const fs::path& path : handed_in) search.look_at(path);
  } catch (const PastLimit& limit) {
    search.candidates.clear();
    search.troubles = {{"too_large", limit.message}};
  }
  std::sort(search.troubles.begin(), search.troubles.end(),
            [](auto& a, auto& b) { return a.message < b.message; });

  std::map<std::string, std::vector<FoundFile>> sources, answers;
  for (const FoundFile& file : search.candidates) {
    const std::optional<std::string> lab = lab_of(file.path, labs);
    if (!lab || search.came_with_the_course(file.path)) continue;
    (lower_case(file.path).ends_with(".md") ? answers : sources)[*lab].push_back(file);
  }

  Submission submission;
  for (const FoundFile& trouble : search.troubles) submission.notes.push_back(trouble.message);
  for (const Lab& lab : labs) {
    const auto choose = [&](auto& files, const std::string& name) {
      FoundFile none{"missing", fmt::format("there is no {}/{}", lab.name, name)};
      if (!files[""].empty()) none.message += "; no lab's folder holds " + paths_of(files[""]);
      if (!search.troubles.empty()) {
        none = {search.troubles[0].cause, none.message + ": " + search.troubles[0].message};
      }
      if (handed_in.empty()) none = {"nothing_handed_in", "nothing was handed in"};
      // With one lab to grade, there is no doubt which lab a stray file is for.
      return the_only_one(files[files[lab.name].empty() && labs.size() == 1 ? "" : lab.name], none);
    };
    submission.sources[lab.name] = choose(sources, lab.source.filename());
    const FoundFile written = choose(answers, std::string(answers_file_name));
    submission.answers[lab.name] = written;
    if (!written.found() && !answers[lab.name].empty()) submission.notes.push_back(written.message);
  }
  return submission;
}

}  // namespace workbook
