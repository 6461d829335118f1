// The steps that lab 08's attempts put in different orders.
#pragma once

#include <frame/attempts.hpp>

#include "measure.hpp"
#include "timing_methods.hpp"

using gputime::Bytes;
using gputime::Rate;
using Scratch = gputime::DeviceBuffer<std::byte>;

inline std::size_t l2() {
  int size = 0;
  GPUTIME_CHECK(cudaDeviceGetAttribute(&size, cudaDevAttrL2CacheSize, 0));
  return static_cast<std::size_t>(size);
}

inline void clear(const Scratch& scratch, cudaStream_t stream = nullptr) {
  GPUTIME_CHECK(cudaMemsetAsync(scratch.data(), 0, scratch.size(), stream));
}

inline Duration one_add(const Vectors& v) {
  return by_events([&] { v.add(); });
}

/// The median of a few adds, each after `prepare`.
template <class Prepare>
Duration add_after(const Vectors& v, Prepare prepare) {
  return repeat(3,
                [&] {
                  prepare();
                  return one_add(v);
                })
      .median();
}

/// The time of each add in a batch that takes `count` new sets in turn, `laps` times.
inline Duration in_turn(const Vectors& v, std::size_t count, std::size_t laps = 1) {
  const std::vector<Vectors> sets = v.clones(count);
  return by_events([&] {
           for (std::size_t i = 0; i < laps * count; ++i) sets[i % count].add();
         }) /
         (laps * count);
}

/// How many whole sets the cache holds.
inline std::size_t sets_held(const Vectors& v) { return l2() / v.footprint().count(); }
