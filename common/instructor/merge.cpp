#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "instructor/reports.hpp"
#include "workbook/text.hpp"

namespace workbook {

GradingRun merge_shards(const fs::path& folder, const Gradebook& book) {
  const auto refuse = [&](const std::string& why) {
    throw Error(Exit::bad_usage, fmt::format("can't merge {}: {}", shown(folder), why));
  };
  if (!fs::is_directory(folder)) refuse("it is not a folder");
  std::map<int, std::pair<Gradebook, GradingRun>> shards;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    const Gradebook part(path);
    if (fs::weakly_canonical(path) == fs::weakly_canonical(book.folder())) continue;
    const auto run = part.run();
    if (!run) continue;
    if (!shards.empty() && run->conditions != shards.begin()->second.second.conditions) {
      refuse(fmt::format("{} and {} differ in their students, labs, weights, secret or settings",
                         shown(shards.begin()->second.first.folder()), shown(path)));
    }
    if (!shards.try_emplace(run->shard, part, *run).second) {
      refuse(fmt::format("shard {} is there twice", run->shard));
    }
  }
  if (shards.empty()) refuse("it holds no finished shard");

  const GradingRun& first = shards.begin()->second.second;
  std::vector<std::string> missing;
  for (int shard = 1; shard <= first.shards; ++shard) {
    if (!shards.contains(shard)) missing.push_back(fmt::format("{}/{}", shard, first.shards));
  }
  if (!missing.empty()) refuse("these shards have not finished: " + joined(missing, ", "));

  GradingRun whole{.scheme = first.scheme, .conditions = first.conditions};
  for (const auto& entry : shards) {
    const auto& [part, run] = entry.second;
    for (const std::string& student : run.students) {
      fs::remove_all(book.folder_of(student));
      fs::create_directories(book.folder_of(student));
      fs::copy(part.folder_of(student), book.folder_of(student), fs::copy_options::recursive);
      whole.students.push_back(student);
    }
  }
  std::sort(whole.students.begin(), whole.students.end());
  return whole;
}

}  // namespace workbook
