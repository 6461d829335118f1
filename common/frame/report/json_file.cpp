#include <filesystem>
#include <frame/errors.hpp>
#include <frame/json_file.hpp>
#include <fstream>

namespace frame {

void require_room_for_json(const std::string& flag, const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored) ||
      !fs::is_directory(fs::absolute(path).parent_path(), ignored)) {
    throw UsageError(flag + " must name a file in a folder that exists, not " + path);
  }
  if (!fs::is_regular_file(path, ignored)) return;
  char first = '{';  // an empty file has nothing to lose
  std::ifstream file(path);
  file >> first;
  if (first != '{') throw UsageError(flag + " would replace " + path + ", which is not JSON");
}

}  // namespace frame
