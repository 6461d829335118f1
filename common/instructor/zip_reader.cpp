#include "instructor/zip_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "workbook/text.hpp"

namespace workbook {

ZipReader::ZipReader() : archive_(archive_read_new(), archive_read_free) {
  // By its table of contents, so that a zip which was cut short is not mistaken for a smaller one.
  archive_read_support_format_zip_seekable(archive_.get());
  archive_read_set_format_option(archive_.get(), "zip", "mac-ext", nullptr);
}

ZipReader ZipReader::of_file(const fs::path& file) {
  ZipReader reader;
  if (archive_read_open_filename(reader.archive_.get(), file.c_str(), 1 << 16) != ARCHIVE_OK) {
    reader.broken();
  }
  return reader;
}

ZipReader ZipReader::of_bytes(const std::string& bytes) {
  ZipReader reader;
  if (archive_read_open_memory(reader.archive_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
    reader.broken();
  }
  return reader;
}

void ZipReader::broken() const {
  const char* reason = archive_error_string(archive_.get());
  throw BrokenZip(reason == nullptr ? "its data is damaged" : trimmed(reason));
}

std::optional<ZipReader::Entry> ZipReader::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status < ARCHIVE_WARN) broken();
  const char* path = archive_entry_pathname(entry);
  const auto type = archive_entry_filetype(entry);
  // Some zip tools on Windows write backslashes.
  return Entry{replaced(path == nullptr ? "" : path, "\\", "/"),
               type == AE_IFREG   ? fs::file_type::regular
               : type == AE_IFDIR ? fs::file_type::directory
                                  : fs::file_type::symlink,
               static_cast<std::uintmax_t>(archive_entry_size(entry))};
}

std::string ZipReader::read(std::size_t size) {
  std::string bytes(size + 1, '\0');
  std::size_t filled = 0;
  while (filled <= size) {
    const la_ssize_t got = archive_read_data(archive_.get(), &bytes[filled], size + 1 - filled);
    if (got < 0) broken();
    if (got == 0) return bytes.substr(0, filled);
    filled += got;
  }
  throw BrokenZip("it holds more than its table of contents says");
}

}  // namespace workbook
