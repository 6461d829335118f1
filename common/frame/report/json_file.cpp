#include <filesystem>
#include <frame/errors.hpp>
#include <frame/json_file.hpp>
#include <fstream>

namespace frame {

void require_room_for_json(const std::string& flag, const std::string& path) {
  std::error_code reported_on_writing;
  if (!std::filesystem::is_regular_file(path, reported_on_writing)) return;
  char first = '{';  // an empty file has nothing to lose
  std::ifstream file(path);
  file >> first;
  if (first != '{') throw UsageError(flag + " would replace " + path + ", which is not JSON");
}

}  // namespace frame
