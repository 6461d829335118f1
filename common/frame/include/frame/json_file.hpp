// For a flag that names a JSON file to write.
#pragma once

#include <string>

namespace frame {

/// Throws UsageError if JSON written to `path` would replace a file of another kind. A slip such as
/// `--trace measure.cu` must not cost anyone their work.
void require_room_for_json(const std::string& flag, const std::string& path);

}  // namespace frame
