// The buffers that lab 04's workers copy.
#pragma once

#include <cstdint>
#include <gputime/buffer.hpp>
#include <gputime/stream.hpp>
#include <optional>
#include <string>
#include <vector>

/// Bytes on a device, and their twin in pinned memory on the host.
struct Twins {
  gputime::PinnedBuffer<std::uint8_t> host;
  gputime::DeviceBuffer<std::uint8_t> device;

  /// Allocates on the current device.
  explicit Twins(gputime::Bytes size) : host(size.count()), device(size.count()) {}
};

/// What a worker is given to do.
struct Orders {
  int device = 0;
  gputime::Bytes size;
  int repeats = 1;
  std::uint64_t seed = 0;
  gputime::Duration set_up{};  // how much longer it takes to get ready, as if it read a file
  bool broken = false;         // whether it fails to get ready
};

/// One worker's road to its device and back: a buffer for each direction, and two streams.
class Lane {
 public:
  /// Makes the lane's device the current one.
  explicit Lane(const Orders& orders);

  [[nodiscard]] int device() const { return orders_.device; }
  /// The size of one copy, in bytes.
  [[nodiscard]] std::size_t bytes() const { return orders_.size.count(); }
  /// How many copies to make in each direction.
  [[nodiscard]] int repeats() const { return orders_.repeats; }

  /// A copy in goes from host_in() to device_in().
  [[nodiscard]] const void* host_in() const { return in_.host.data(); }
  [[nodiscard]] void* device_in() const { return in_.device.data(); }
  /// A copy out goes from device_out() to host_out().
  [[nodiscard]] const void* device_out() const { return out_.device.data(); }
  [[nodiscard]] void* host_out() const { return out_.host.data(); }

  /// Two streams of the lane's device, which don't wait for each other.
  [[nodiscard]] cudaStream_t first_stream() const { return first_; }
  [[nodiscard]] cudaStream_t second_stream() const { return second_; }

  /// Makes the lane's device current for the calling thread, and warms up with a small copy. Some
  /// lanes take longer than others. Waits for that copy.
  void get_ready() const;

  /// Wipes both destinations, so that old data can't pass for a new copy. Waits for the device.
  void spoil() const;
  /// What is wrong with the data at each destination, if anything. These wait for the device.
  [[nodiscard]] std::optional<std::string> fault_in() const;
  [[nodiscard]] std::optional<std::string> fault_out() const;

 private:
  Orders orders_;
  Twins in_;
  Twins out_;
  Twins warm_up_;
  gputime::Stream first_;
  gputime::Stream second_;
};

/// A lane for each worker. Two lanes may lead to the same device.
using Crew = std::vector<Lane>;

/// One worker's share of a result. Shares differ in size.
class Share {
 public:
  /// Makes the share's device the current one.
  explicit Share(const Orders& orders);

  [[nodiscard]] int device() const { return orders_.device; }
  [[nodiscard]] std::size_t bytes() const { return orders_.size.count(); }
  /// Where produce() leaves the share.
  [[nodiscard]] const void* on_device() const { return result_.device.data(); }
  /// Where it is wanted, in pinned memory.
  [[nodiscard]] void* on_host() const { return result_.host.data(); }

  /// Makes the share's device current for the calling thread, and puts the share on it. Some take
  /// longer than others. Waits until it is there.
  void produce() const;

  /// What is wrong with the data in on_host(), if anything.
  [[nodiscard]] std::optional<std::string> fault() const;

 private:
  Orders orders_;
  gputime::PinnedBuffer<std::uint8_t> source_;
  Twins result_;
  gputime::Stream stream_;
};
