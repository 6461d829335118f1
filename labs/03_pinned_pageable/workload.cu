#include <algorithm>
#include <cstring>
#include <gputime/random.hpp>

#include "workload.hpp"

namespace {

/// No byte is zero, so none can match a destination that was only cleared.
void fill_quickly(const gputime::PageableBuffer<std::uint8_t>& bytes, std::uint64_t seed) {
  gputime::Random random(seed);
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(std::uint64_t)) {
    const std::uint64_t eight = random() | 0x0101010101010101U;
    std::memcpy(&bytes[i], &eight, std::min(sizeof eight, bytes.size() - i));
  }
}

}  // namespace

Transfer::Transfer(gputime::Bytes size, cudaMemcpyKind direction, gputime::Memory memory,
                   std::uint64_t seed)
    : direction_(direction),
      device_(size.count()),
      pinned_(memory == gputime::Memory::pinned ? size.count() : 0),
      pageable_(memory == gputime::Memory::pinned ? 0 : size.count()),
      reference_(size.count()) {
  fill_quickly(reference_, seed);
  if (uploads()) {
    std::copy(reference_.begin(), reference_.end(), host());
    GPUTIME_CHECK(cudaMemset(device(), 0, size.count()));
  } else {
    std::fill_n(host(), size.count(), 0);
    gputime::copy_and_wait(reference_, device_);
  }
  GPUTIME_CHECK(cudaDeviceSynchronize());
}

std::optional<gputime::Mismatch> Transfer::mismatch() const {
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const gputime::PageableBuffer<std::uint8_t> arrived(size());
  GPUTIME_CHECK(cudaMemcpy(arrived.data(), to(), size(), cudaMemcpyDefault));
  return gputime::first_mismatch(arrived, reference_);
}

Snapshot::Snapshot(std::size_t cells, std::uint64_t seed)
    : state_(cells), saved_(cells), reference_(cells) {
  gputime::Random(seed).fill(reference_, 1.0F, 2.0F);
  gputime::copy_and_wait(reference_, state_);
}

std::optional<gputime::Mismatch> Snapshot::mismatch() const {
  return gputime::first_mismatch(saved_, reference_);
}
