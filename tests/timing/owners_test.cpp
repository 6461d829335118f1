#include <doctest/doctest.h>

#include <gputime/buffer.hpp>
#include <gputime/event.hpp>
#include <gputime/graph.hpp>
#include <gputime/random.hpp>
#include <gputime/stream.hpp>
#include <gputime/verify.hpp>
#include <limits>
#include <string>

using namespace gputime;

namespace {

template <class T>
constexpr bool move_only =
    std::is_nothrow_move_constructible_v<T>&& std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;

static_assert(move_only<DeviceBuffer<int>> && move_only<PinnedBuffer<int>> &&
              move_only<PageableBuffer<int>> && move_only<Stream> && move_only<Event> &&
              move_only<Graph> && move_only<GraphExec>);

/// The runtime's own view of an address. What has been freed is unregistered again.
cudaMemoryType kind_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  GPUTIME_CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

/// A stand-in for a stream or an event, which counts how often it is destroyed.
cudaError_t count_destruction(int* count) {
  ++*count;
  return cudaSuccess;
}

struct Counted : Handle<int*, count_destruction> {
  explicit Counted(int& count) : Handle(&count) {}
};

struct alignas(256) Aligned {
  char byte;
};

}  // namespace

TEST_CASE_TEMPLATE("a buffer is aligned for its type", Kind, DeviceBuffer<Aligned>,
                   PinnedBuffer<Aligned>, PageableBuffer<Aligned>) {
  for (const std::size_t count : {1, 2, 3, 1000}) {
    CHECK(reinterpret_cast<std::uintptr_t>(Kind(count).data()) % alignof(Aligned) == 0);
  }
}

TEST_CASE("each buffer has the kind of memory that its name says") {
  CHECK(kind_of(DeviceBuffer<int>(1).data()) == cudaMemoryTypeDevice);
  CHECK(kind_of(PinnedBuffer<int>(1).data()) == cudaMemoryTypeHost);
  CHECK(kind_of(PageableBuffer<int>(1).data()) == cudaMemoryTypeUnregistered);
}

TEST_CASE_TEMPLATE("a buffer's memory lives as long as its last owner", B, DeviceBuffer<int>,
                   PinnedBuffer<int>) {
  B kept(10);
  const int* replaced = kept.data();
  const int* moved = nullptr;
  {
    B first(256);
    moved = first.data();
    B second(std::move(first));
    kept = std::move(second);
  }
  CHECK(kept.data() == moved);
  CHECK(kept.bytes() == 1_KiB);
  CHECK(kind_of(moved) != cudaMemoryTypeUnregistered);
  CHECK(kind_of(replaced) == cudaMemoryTypeUnregistered);
  kept = B();
  CHECK(kind_of(moved) == cudaMemoryTypeUnregistered);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE_TEMPLATE("more memory than there is gives a clear error, and leaves none behind", B,
                   DeviceBuffer<int>, PinnedBuffer<int>, PageableBuffer<int>) {
  CHECK_THROWS_WITH_AS(B(std::size_t{1} << 46U), doctest::Contains("can't allocate 256 TiB"),
                       OutOfMemory);
  // Times four, this count wraps to 4 bytes.
  CHECK_THROWS_WITH_AS(B((std::size_t{1} << 62U) + 1), doctest::Contains("overflows"), OutOfMemory);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(B(0).data() == nullptr);
}

TEST_CASE("data survives a trip through every kind of memory") {
  constexpr std::size_t count = 100'003;
  const PageableBuffer<int> original(count);
  Random(1).fill(original, 1, std::numeric_limits<int>::max());
  const DeviceBuffer<int> there(count);
  const DeviceBuffer<int> further(count);
  const PinnedBuffer<int> back(count);
  copy_and_wait(original, there);
  copy_and_wait(there, further);
  copy_and_wait(further, back);
  CHECK_FALSE(first_mismatch(back, original).has_value());
  CHECK_THROWS_AS(copy_and_wait(original, DeviceBuffer<int>(count - 1)), std::invalid_argument);
}

TEST_CASE("a handle is destroyed once, however it is moved") {
  int moved = 0;
  int replaced = 0;
  {
    Counted kept(replaced);
    {
      Counted first(moved);
      Counted second(std::move(first));
      kept = std::move(second);
    }
    CHECK(kept.get() == &moved);
    CHECK(moved == 0);
    CHECK(replaced == 1);
  }
  CHECK(moved == 1);
}

TEST_CASE("streams and events are made with the flags that they are given") {
  unsigned flags = 0;
  GPUTIME_CHECK(cudaStreamGetFlags(Stream(), &flags));
  CHECK(flags == cudaStreamNonBlocking);
  GPUTIME_CHECK(cudaStreamGetFlags(Stream(cudaStreamDefault), &flags));
  CHECK(flags == cudaStreamDefault);

  const Event untimed(cudaEventDisableTiming);
  GPUTIME_CHECK(cudaEventRecord(untimed));
  GPUTIME_CHECK(cudaEventSynchronize(untimed));
  float milliseconds = 0;
  CHECK_THROWS_AS(GPUTIME_CHECK(cudaEventElapsedTime(&milliseconds, untimed, untimed)), CudaError);
}

TEST_CASE("the error check names the file, the line, the call and the error") {
  const std::string place = std::string(__FILE__) + ":" + std::to_string(__LINE__ + 2) + ": ";
  try {
    GPUTIME_CHECK(cudaSetDevice(-1));
    FAIL("nothing was thrown");
  } catch (const CudaError& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(message.starts_with(place + "cudaSetDevice(-1) failed"));
    CHECK(message.ends_with("(cudaErrorInvalidDevice)"));
    CHECK(error.status() == cudaErrorInvalidDevice);
  }
  // Otherwise the next launch to be checked would take the blame.
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("the error check makes its call once") {
  int calls = 0;
  GPUTIME_CHECK(count_destruction(&calls));
  CHECK(calls == 1);
}

TEST_CASE("a graph whose work throws leaves no capture open") {
  const Stream stream;
  CHECK_THROWS_AS(Graph(stream, [&] { GPUTIME_CHECK(cudaStreamSynchronize(stream)); }), CudaError);
  CHECK_THROWS_AS(Graph(stream, [] { throw std::runtime_error("on purpose"); }),
                  std::runtime_error);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
}
