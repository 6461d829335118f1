#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "workbook/files.hpp"

struct archive;

namespace workbook {

struct BrokenZip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Goes through a zip without writing anything, so no name in it can reach a real file. Only the
/// entries that are read get unpacked.
class ZipReader {
 public:
  struct Entry {
    std::string path;
    fs::file_type type;
    std::uintmax_t size;  ///< What the zip claims.
  };

  static ZipReader of_file(const fs::path& file);
  /// `bytes` must outlive the reader.
  static ZipReader of_bytes(const std::string& bytes);

  std::optional<Entry> next();
  /// The current entry. It is broken if it holds more than the `size` that it claimed.
  std::string read(std::size_t size);

 private:
  ZipReader();
  [[noreturn]] void broken() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace workbook
