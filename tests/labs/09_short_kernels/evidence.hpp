// What lab 09's invariants read out of a journal.
#pragma once

#include <frame/reading.hpp>
#include <vector>

using frame::Call;
using frame::Duration;
using frame::Journal;

/// Of the means of `count` neighbours in `times`, the nearest to `reported`. A busy machine
/// lengthens some runs, and only the student knows which of them were timed.
Duration mean_of_a_batch(const std::vector<Duration>& times, std::size_t count, Duration reported);

/// The sum of each step's launches, but for the first step's.
std::vector<Duration> later_steps(const gputime::Samples& launches);

/// Whether the device had run out of work before nearly every launch, which no gate allows.
/// `queued_at` has the time of each launch on the host.
bool device_was_starved(const Journal& journal, const gputime::Samples& queued_at, int launches);

/// Whether this call is the first to send its graph to the device.
bool uploads_a_graph(const Call& call, const std::vector<Call>& earlier);

/// Whether the two events that were read last gave `window`, and a graph was instantiated between
/// them.
bool instantiated_in_window(const Journal& journal, Duration window);

/// The duty to replay a graph of that many launches, and not a smaller one more often.
frame::Duty graph_of(int launches, const Journal& journal);

/// frame::judge() for the mean of `count` runs, which share any delay among them. The figure may be
/// a difference of two readings, so a delay can also shorten it. If the journal itself shows why it
/// would be too long, `proven` names that cause, and noise is then no excuse. A true figure still
/// misses if it came from behind a gate that was left to give up.
std::optional<frame::Miss> judge_mean(const frame::Trial& trial, frame::Reading reading, int count,
                                      const char* proven = nullptr);
