#include "instructor/grader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "instructor/harness.hpp"
#include "instructor/names.hpp"
#include "instructor/submission.hpp"
#include "workbook/parallel.hpp"
#include "workbook/student/hand_in.hpp"
#include "workbook/supervisor.hpp"
#include "workbook/terminal.hpp"
#include "workbook/text.hpp"

namespace workbook {
namespace {

constexpr Seconds compile_limit(120);
constexpr std::size_t files_that_repay_precompiling = 3;

void take_in(const Student& student, const std::vector<Lab>& labs, const Gradebook& book) {
  const Submission submission = read_submission(student.handed_in, labs);
  Intake intake{student.id, student.name, {}, student.roster_problem, submission.notes, {}};
  for (const fs::path& path : student.handed_in) {
    intake.handed_in.push_back(tidy_name(path.filename().string()));
  }
  for (const Lab& lab : labs) {
    const auto keep = [&](const FoundFile& file, const fs::path& name) {
      const fs::path copy = book.file_of(student.id, lab.name, name);
      if (file.found()) {
        write_if_changed(copy, file.text);
      } else {
        fs::remove(copy);
      }
    };
    const FoundFile& source = submission.sources.at(lab.name);
    keep(source, lab.source.filename());
    keep(submission.answers.at(lab.name), answers_file_name);
    intake.labs[lab.name] = {source.cause, source.message, source.path,
                             source.found() ? digest(source.text) : ""};
  }
  book.save(intake);
}

class LabGrader {
 public:
  LabGrader(const Workspace& workspace, const Lab& lab, const GradedLab& graded,
            const Secret& secret, const GradingSettings& settings, const Gradebook& book)
      : lab_(lab),
        graded_(graded),
        secret_(secret),
        settings_(settings),
        book_(book),
        stage_limit_(settings.stage_limit.value_or(default_time_limit(workspace, lab))),
        harness_(workspace, lab, settings.sandbox, settings.machine),
        conditions_(fmt::format("{} {} {} {} {}", harness_.version(), secret.tag(), settings.device,
                                stage_limit_.count(), settings.sandbox.memory_limit)) {
    for (const GradedStage& stage : graded.stages) conditions_ += ' ' + stage.name;
    conditions_ = digest(conditions_);
  }

  const std::string& conditions() const { return conditions_; }

  void grade(const std::vector<Student>& students) {
    std::map<std::string, std::vector<std::string>> owners;  // of each different file
    for (const Student& student : students) {
      const std::string file = book_.intake(student.id).value().labs.at(lab_.name).digest;
      if (file.empty()) continue;
      ++handed_in_;
      if (is_settled(student.id, file)) {
        ++done_;
      } else {
        owners[file].push_back(student.id);
      }
    }
    const std::size_t kept = done_;
    if (owners.size() >= files_that_repay_precompiling) harness_.precompile(allow(compile_limit));
    if (!owners.empty()) rehearse();

    std::vector<const std::vector<std::string>*> files;
    files.reserve(owners.size());
    for (const auto& entry : owners) files.push_back(&entry.second);
    // With few different files, the cores go to each file's owners.
    const int share = settings_.jobs / static_cast<int>(std::max<std::size_t>(files.size(), 1));
    for_each_index(files.size(), settings_.jobs,
                   [&](std::size_t index) { grade_file(*files[index], share); });
    show_progress("");
    fmt::print(stderr, "{}: {} handed in, {} graded before, {} compiled\n", lab_.name, handed_in_,
               kept, files.size());
  }

 private:
  /// A stage that was skipped or inconclusive gets another chance in each run.
  bool is_settled(const std::string& student, const std::string& file) const {
    const auto saved = settings_.again ? std::nullopt : book_.result(student, lab_.name);
    return saved && saved->source_digest == file && saved->conditions == conditions_ &&
           std::all_of(saved->verdicts.begin(), saved->verdicts.end(),
                       [](const Verdict& verdict) { return verdict.decided(); });
  }

  Seconds allow(Seconds usual) const {
    if (!settings_.deadline) return usual;
    const Seconds left = *settings_.deadline - std::chrono::steady_clock::now();
    return std::clamp(left / 4, Seconds(0), usual);
  }

  /// Tries the starter first, so that a fault of this machine is never taken for the students'.
  void rehearse() {
    const auto refuse = [&](const std::string& why) {
      throw Error(Exit::cannot_run, fmt::format("the starter of {} fails in the sandbox, so nobody "
                                                "can be graded here: {}",
                                                lab_.name, why));
    };
    if (settings_.deadline) return;  // there is no time to spare; setup.sh has rehearsed
    const WorkFolder work = harness_.new_work_folder();
    const Built built = harness_.compile(read_file(lab_.starter()), work, compile_limit);
    if (!built.succeeded) refuse(built.first_error());
    for (const GradedStage& stage : graded_.stages) {
      const Verdict verdict = harness_.rehearse(work, stage.name, settings_.device, Seconds(60));
      throw_if_bad_usage(verdict);
      // No device means that the check never got as far as a verdict.
      const bool accident = verdict.device.empty() || verdict.cause == "threw";
      const bool meant = stage.is_private ? verdict.cause == "threw"
                                          : verdict.cause == lab_.stage(stage.name).starter_cause;
      if (verdict.status == Status::failed && accident && !meant) {
        refuse(replaced(trimmed(verdict.message + ' ' + verdict.output), "\n", " "));
      }
    }
  }

  void grade_file(const std::vector<std::string>& owners, int jobs) {
    const std::string source =
        read_file(book_.file_of(owners[0], lab_.name, lab_.source.filename()));
    const WorkFolder work = harness_.new_work_folder();
    std::shared_lock compiling(quiet_);
    const Built built = harness_.compile(source, work, allow(compile_limit));
    compiling.unlock();

    const std::string task = lab_.name + (lab_.new_seed_for_each_file ? '/' + digest(source) : "");
    for_each_index(owners.size(), jobs, [&](std::size_t index) {
      LabResult result{digest(source), conditions_, secret_.seed(owners[index], task),
                       built.succeeded ? "" : built.diagnostics};
      std::unique_lock timing(quiet_, std::defer_lock);
      if (graded_.backend != "sim") timing.lock();
      for (const GradedStage& stage : graded_.stages) {
        result.verdicts.push_back(
            built.succeeded
                ? harness_.check(work, stage.name, result.seed, settings_.device,
                                 allow(stage_limit_))
                : Verdict{stage.name, Status::failed, "compile_error", built.first_error()});
        if (result.verdicts.back().passed()) result.verdicts.back().output.clear();
      }
      book_.save(owners[index], lab_.name, result);
      show_progress(fmt::format("{}: {} of {}", lab_.name, ++done_, handed_in_));
    });
  }

  const Lab& lab_;
  const GradedLab& graded_;
  const Secret& secret_;
  const GradingSettings& settings_;
  const Gradebook& book_;
  Seconds stage_limit_;
  Harness harness_;
  std::string conditions_;
  std::shared_mutex quiet_;  ///< A check on real hardware has the machine to itself.
  std::size_t handed_in_ = 0;
  std::atomic<std::size_t> done_{0};
};

}  // namespace

std::string grade_students(const Workspace& workspace, const std::vector<Lab>& labs,
                           const Scheme& scheme, const std::vector<Student>& students,
                           const Secret& secret, const GradingSettings& settings,
                           const Gradebook& book) {
  settings.sandbox.require_working();
  std::vector<std::string> targets;
  for (const Lab& lab : labs) {
    if (const auto reason = why_unavailable(workspace, lab)) {
      throw Error(Exit::cannot_run, fmt::format("{} can't be graded here, so leave it out of "
                                                "--labs: {}",
                                                lab.name, *reason));
    }
    targets.push_back(lab.name + "_harness");
  }
  build_or_throw(workspace, targets);

  for_each_index(students.size(), settings.jobs, [&](std::size_t index) {
    show_progress(fmt::format("Reading submission {} of {}", index + 1, students.size()));
    take_in(students[index], labs, book);
  });
  std::string conditions;
  for (std::size_t i = 0; i < labs.size(); ++i) {
    LabGrader grader(workspace, labs[i], scheme[i], secret, settings, book);
    grader.grade(students);
    conditions += grader.conditions();
  }
  return digest(conditions);
}

}  // namespace workbook
