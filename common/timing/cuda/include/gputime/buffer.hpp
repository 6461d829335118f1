/// @file
/// Move-only owners of device, pinned and pageable memory.
#pragma once

#include <cstddef>
#include <gputime/check.hpp>
#include <gputime/units.hpp>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace gputime {

/// Where a buffer lives.
enum class Memory {
  device,    ///< On the current device. The host can't read it.
  pinned,    ///< On the host, locked in place so that the device can reach it directly.
  pageable,  ///< On the host, as `new` gives it. The driver copies it through a staging buffer.
};

/// More memory was asked for than there is.
class OutOfMemory : public std::bad_alloc {
 public:
  /// Keeps `message` for what().
  explicit OutOfMemory(const std::string& message)
      : message_(message) {}  // NOLINT(bugprone-throw-keyword-missing)
  /// How much was asked for, and of which kind.
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it can be copied without throwing.
};

/// @cond
namespace detail {
void* allocate(Memory memory, std::size_t count, std::size_t element_size);
void release(Memory memory, void* pointer) noexcept;
}  // namespace detail
/// @endcond

/// Owns an array of `T`. Its contents start undefined, and pageable memory starts untouched.
///
/// Making one does not wait for the device. Destroying a device or pinned buffer **does**, so keep
/// the end of its life out of a timed region.
template <class T, Memory Where>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer is copied byte for byte");
  static constexpr bool on_host = Where != Memory::device;

 public:
  /// Owns nothing.
  Buffer() = default;
  /// Allocates `count` elements.
  /// @throws OutOfMemory if they don't fit.
  explicit Buffer(std::size_t count)
      : data_(static_cast<T*>(detail::allocate(Where, count, sizeof(T)))), size_(count) {}
  /// Takes over the memory of `other`, which is left empty.
  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  /// Frees its own memory, and takes over that of `other`.
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer taken(std::move(other));
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    return *this;
  }
  ~Buffer() { detail::release(Where, data_); }

  /// The first element. As with a pointer, a const buffer's elements can still be written.
  [[nodiscard]] T* data() const { return data_; }
  /// How many elements there are.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// How many bytes they take.
  [[nodiscard]] Bytes bytes() const { return bytes_of<T>(size_); }

  /// The first element of a host buffer.
  [[nodiscard]] T* begin() const {
    static_assert(on_host, "the host can't read device memory: copy it back first");
    return data_;
  }
  /// Past the last element of a host buffer.
  [[nodiscard]] T* end() const { return begin() + size_; }
  /// An element of a host buffer.
  T& operator[](std::size_t index) const { return begin()[index]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// An array on the current device.
template <class T>
using DeviceBuffer = Buffer<T, Memory::device>;
/// A page-locked array on the host, which every device can reach.
template <class T>
using PinnedBuffer = Buffer<T, Memory::pinned>;
/// An ordinary array on the host.
template <class T>
using PageableBuffer = Buffer<T, Memory::pageable>;

/// Copies one buffer into another of the same length. **Waits** until the data has arrived, and so
/// for earlier work in the default stream.
/// @throws std::invalid_argument if the lengths differ.
template <class T, Memory From, Memory To>
void copy_and_wait(const Buffer<T, From>& from, const Buffer<T, To>& to) {
  if (from.size() != to.size()) throw std::invalid_argument("the buffers differ in length");
  GPUTIME_CHECK(cudaMemcpy(to.data(), from.data(), from.bytes().count(), cudaMemcpyDefault));
  // cudaMemcpy may return while pageable or device data is still on its way to the device.
  GPUTIME_CHECK(cudaStreamSynchronize(nullptr));
}

}  // namespace gputime
