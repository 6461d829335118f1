// The output folder. Each result is saved there as soon as it is known, and the reports are made
// from what is saved, so an interrupt loses little and a big class needs no more memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "instructor/scheme.hpp"
#include "workbook/verdict.hpp"

namespace workbook {

/// One lab of a submission: the file that was taken, or why there is none.
struct Receipt {
  std::string cause;
  std::string message;
  std::string path;
  std::string digest;
};

struct Intake {
  std::string id;
  std::string name;
  std::vector<std::string> handed_in;
  std::string roster_problem;
  std::vector<std::string> notes;
  std::map<std::string, Receipt> labs;
};

struct LabResult {
  std::string source_digest{};
  std::string conditions{};  ///< A digest of all else that the verdicts depend on.
  std::uint64_t seed = 0;
  std::string compile_errors{};
  std::vector<Verdict> verdicts{};
};

/// A finished run of `grade`.
struct GradingRun {
  Scheme scheme{};
  std::vector<std::string> students{};
  int shard = 1;
  int shards = 1;
  std::string conditions{};  ///< The same for all shards of one class.
};

class Gradebook {
 public:
  explicit Gradebook(const fs::path& folder) : folder_(fs::absolute(folder)) {}

  /// Keeps other runs out. Refuses a folder where we would replace files that aren't ours.
  [[nodiscard]] FileLock claim() const;

  const fs::path& folder() const { return folder_; }
  fs::path folder_of(const std::string& student) const;
  /// A student's source file, answers or result.
  fs::path file_of(const std::string& student, const std::string& lab, const fs::path& name) const;

  std::optional<Intake> intake(const std::string& student) const;
  std::optional<LabResult> result(const std::string& student, const std::string& lab) const;
  std::optional<GradingRun> run() const;
  void save(const Intake& intake) const;
  void save(const std::string& student, const std::string& lab, const LabResult& result) const;
  void save(const GradingRun& run) const;
  /// Until the next save(run), a merge takes this folder for unfinished.
  void forget_run() const { fs::remove(folder_ / "run.json"); }

 private:
  fs::path folder_;
};

/// Spares the disk when a run is resumed.
void write_if_changed(const fs::path& file, const std::string& contents);

}  // namespace workbook
