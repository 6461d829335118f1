#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "workbook/workspace.hpp"

namespace workbook {

/// SHA-256, in hexadecimal. Unlike fingerprint(), it holds against someone who wants a collision.
std::string digest(std::string_view bytes);

/// The instructor's secret, from which every student's seeds follow.
class Secret {
 public:
  /// Reads `file`. If that is empty, uses the checkout's own secret, and makes it on first use.
  Secret(const Workspace& workspace, const fs::path& file);

  const fs::path& file() const { return file_; }
  /// One seed says nothing about any other, or about the secret.
  std::uint64_t seed(const std::string& student, const std::string& lab) const;
  /// Tells secrets apart without giving them away.
  std::string tag() const;

 private:
  std::string keyed_digest(std::string_view text) const;

  fs::path file_;
  std::string key_;
};

}  // namespace workbook
