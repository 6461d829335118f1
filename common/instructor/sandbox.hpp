// Where students' code is compiled and run.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "workbook/process.hpp"

namespace workbook {

struct Sandbox {
  /// Without bubblewrap only the limits hold, and root still becomes the user "nobody".
  bool bubblewrap = true;
  bool gpu = false;
  std::size_t memory_limit = std::size_t{1} << 30;
  std::set<fs::path> shared{};     ///< Readable, beside the system's programs and libraries.
  std::vector<fs::path> hidden{};  ///< Not readable, even inside a shared folder.

  /// Throws if nothing can be run this way here.
  void require_working() const;
};

/// A scratch folder that sandboxed code can pass through. It is not in the checkout, which that
/// code must not be able to enter.
class OpenScratch : public ScratchFolder {
 public:
  OpenScratch();
};

/// A new folder for one compilation.
class WorkFolder : public ScratchFolder {
 public:
  explicit WorkFolder(const fs::path& parent);
};

struct Breach {
  std::string cause;
  std::string message;
};

/// Watches over the commands that one thread runs in the sandbox.
class Confinement {
 public:
  enum class Access { read, write };

  Confinement(const Sandbox& sandbox, const fs::path& work, Access access, Seconds time_limit);
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
  ~Confinement();

  /// Put a command after its arguments to run it inside.
  const Process& like() const { return like_; }
  /// The limit on memory or output that a command was stopped for.
  const std::optional<Breach>& breach() const { return breach_; }

 private:
  bool breached();

  const Sandbox& sandbox_;
  Process like_;
  std::size_t printed_ = 0;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
  std::optional<Breach> breach_;
};

}  // namespace workbook
