// Finds, in a journal, the passes that a function made over all chunks.
#pragma once

#include <frame/journal.hpp>

#include "workload.hpp"

using Spans = std::vector<frame::Span>;

/// How much one pass moves and computes.
struct Extent {
  gputime::Bytes in;
  std::size_t threads;
  gputime::Bytes out;
  const Item* first_chunk;
  std::size_t pieces;
};
Extent extent_of(const Job& job);
Extent extent_of(const Clip& clip);

/// A job or clip so small that its real work is lost in the planted time, on the slowest link too.
Orders draw_orders(std::size_t pieces);

/// Every chunk, once through each phase. A phase that wasn't done in full is empty.
struct Pass {
  std::vector<frame::Call> in;
  Spans kernels;
  std::vector<frame::Call> out;

  [[nodiscard]] bool complete() const { return !in.empty() && !kernels.empty() && !out.empty(); }
  [[nodiscard]] std::vector<frame::Call> copies() const;
};

/// The latest passes, from the last one back. There is at least one, though it may be empty.
std::vector<Pass> passes_in(const frame::Journal& journal, const Extent& extent);

Spans spans_of(const std::vector<frame::Call>& copies);
/// Their lengths, added up.
frame::Duration sum_of(const Spans& spans);
/// For how long at least one of `spans` was under way.
frame::Duration busy_time(Spans spans);

/// How many chunks' worth `copy` moves.
double chunks_in(const frame::Call& copy, const Extent& extent);
