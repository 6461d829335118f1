#include <algorithm>
#include <cstring>
#include <gputime/random.hpp>
#include <gputime/verify.hpp>
#include <thread>

#include "workload.hpp"

namespace {

using namespace gputime::literals;

/// Buffers and streams belong to the device that is current when they are made.
const Orders& enter(const Orders& orders) {
  GPUTIME_CHECK(cudaSetDevice(orders.device));
  return orders;
}

/// Random bytes, none of them the zero that spoiled memory holds.
void fill(const gputime::PinnedBuffer<std::uint8_t>& buffer, std::uint64_t seed) {
  gputime::Random random(seed);
  for (std::size_t i = 0; i < buffer.size(); i += sizeof(std::uint64_t)) {
    const std::uint64_t bits = random() | 0x0101010101010101U;
    std::memcpy(&buffer[i], &bits, std::min(sizeof(bits), buffer.size() - i));
  }
}

void set_up(const Orders& orders, void* to, const gputime::PinnedBuffer<std::uint8_t>& from,
            cudaStream_t stream) {
  if (orders.broken) throw std::runtime_error("it was told to fail");
  enter(orders);
  if (orders.set_up > gputime::Duration::zero()) std::this_thread::sleep_for(orders.set_up);
  GPUTIME_CHECK(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyHostToDevice, stream));
  GPUTIME_CHECK(cudaStreamSynchronize(stream));
}

template <class Got, class Expected>
std::optional<std::string> compare(const Got& got, const Expected& expected, const char* way,
                                   int device) {
  const auto mismatch = gputime::first_mismatch(got, expected);
  if (!mismatch) return std::nullopt;
  return std::string("the data copied ") + way + " device " + std::to_string(device) +
         " is wrong: " + to_string(*mismatch);
}

}  // namespace

Lane::Lane(const Orders& orders)
    : orders_(enter(orders)), in_(orders.size), out_(orders.size), warm_up_(4_KiB) {
  fill(in_.host, orders.seed);
  fill(warm_up_.host, orders.seed);
  gputime::copy_and_wait(in_.host, out_.device);
  spoil();
}

void Lane::get_ready() const { set_up(orders_, warm_up_.device.data(), warm_up_.host, first_); }

void Lane::spoil() const {
  enter(orders_);
  GPUTIME_CHECK(cudaDeviceSynchronize());
  std::fill(out_.host.begin(), out_.host.end(), 0);
  gputime::copy_and_wait(out_.host, in_.device);
}

std::optional<std::string> Lane::fault_in() const {
  enter(orders_);
  GPUTIME_CHECK(cudaDeviceSynchronize());
  const gputime::PageableBuffer<std::uint8_t> arrived(bytes());
  gputime::copy_and_wait(in_.device, arrived);
  return compare(arrived, in_.host, "to", device());
}

std::optional<std::string> Lane::fault_out() const {
  enter(orders_);
  GPUTIME_CHECK(cudaDeviceSynchronize());
  return compare(out_.host, in_.host, "from", device());
}

Share::Share(const Orders& orders)
    : orders_(enter(orders)), source_(orders.size.count()), result_(orders.size) {
  fill(source_, orders.seed);
  std::fill(result_.host.begin(), result_.host.end(), 0);
  gputime::copy_and_wait(result_.host, result_.device);
}

void Share::produce() const { set_up(orders_, result_.device.data(), source_, stream_); }

std::optional<std::string> Share::fault() const {
  return compare(result_.host, source_, "from", device());
}
