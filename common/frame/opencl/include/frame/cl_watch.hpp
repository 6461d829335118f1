// Calls the student's function, keeps the event of every command that it queues, and holds its
// figure against those events' own timestamps. A busy machine changes both alike.
//
// No command starts until the function waits for one. So code that forgets to wait goes wrong every
// time, where it would otherwise be lucky on some drivers.
#pragma once

#include <exception>
#include <frame/check.hpp>
#include <functional>
#include <gputime/cl_timers.hpp>

namespace frame::opencl {

using gputime::Duration;
using gputime::opencl::Profile;

struct Command {
  cl_command_type type = 0;
  bool profiled = false;  // whether its queue takes timestamps
  Profile profile{};
};

struct Journal {
  std::vector<Command> commands;  // in the order in which they were queued
  int timestamps_read = 0;
  int timestamps_refused = 0;  // and never asked for again
  bool waited = false;
  /// Whether every map was given back before the function had waited for it.
  bool unmapped_unawaited = false;
  std::exception_ptr thrown;  // kept back, since it may be the sign of a known mistake

  [[nodiscard]] std::vector<Profile> profiles(cl_command_type type) const;
};

/// Every command has ended when this returns.
Journal watch(const std::function<void()>& function);

/// One way to work out a figure, applied to each run of the work.
struct Method {
  std::string cause;  // empty for a right one
  std::vector<Duration> gives;
  std::string evidence{};
};

/// The START to END of every command of this type, and the usual mistakes.
std::vector<Method> single_command(const Journal& journal, cl_command_type type);

/// Fails the stage if the function queued nothing, or threw, or its commands of this type can't
/// have given it a time.
void expect_timed(const Journal& journal, cl_command_type type, const std::string& name);

/// Fails the stage unless `reported`, a time or the rate of `bytes`, is what a right method gives,
/// or lies between what it gives for several runs. The first method is a right one, and `what`
/// leads up to its figure: "the write ran for".
void expect_reading(const Value& reported, const std::string& what,
                    const std::vector<Method>& methods, gputime::Bytes bytes = {});

}  // namespace frame::opencl
