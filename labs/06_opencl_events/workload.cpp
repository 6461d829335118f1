#include "workload.hpp"

#include <algorithm>
#include <gputime/cl_timers.hpp>
#include <gputime/random.hpp>

namespace {

using gputime::opencl::make;

constexpr const char* kernel_source = R"(
kernel void scramble(global uint* numbers, uint key) {
  const uint i = get_global_id(0);
  numbers[i] = (i ^ key) * 2654435761u;
}

kernel void invert(global const uchar* input, global uchar* output) {
  const size_t i = get_global_id(0);
  output[i] = 255 - input[i];
})";

cl_uint scrambled(cl_uint i, cl_uint key) { return (i ^ key) * 2654435761U; }

cl::Kernel make_kernel(const cl::Context& context, const char* name) {
  // Built once, and never destroyed: a driver may have shut down before this program's statics do.
  static const auto* program =
      new cl::Program(gputime::opencl::build_program(context, kernel_source));
  return make<cl::Kernel>(*program, name);
}

cl::Buffer make_buffer(const cl::Context& context, std::size_t bytes) {
  return make<cl::Buffer>(context, CL_MEM_READ_WRITE, bytes, nullptr);
}

void clear(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t bytes) {
  GPUTIME_CL_CHECK(queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes));
  GPUTIME_CL_CHECK(queue.finish());
}

}  // namespace

Numbers::Numbers(const cl::Context& context, const cl::Device& device, std::size_t count,
                 std::uint64_t seed)
    : context_(context),
      device_(device),
      queue_(gputime::opencl::profiling_queue(context, device)),
      host_(queue_, gputime::bytes_of<cl_uint>(count)),
      buffer_(make_buffer(context, bytes())),
      scramble_(make_kernel(context, "scramble")) {
  gputime::Random random(seed);
  random.fill(std::span(static_cast<cl_uint*>(host_.data()), count), 1U, CL_UINT_MAX);
  key_ = random.between(1U << 31U, CL_UINT_MAX);
  GPUTIME_CL_CHECK(scramble_.setArg(0, buffer_));
  GPUTIME_CL_CHECK(scramble_.setArg(1, key_));
  // A driver may put off compiling a kernel, and allocating a buffer, until its first use.
  clear(queue_, buffer_, bytes());
  GPUTIME_CL_CHECK(queue_.enqueueNDRangeKernel(scramble_, cl::NullRange, count));
  clear(queue_, buffer_, bytes());
}

std::vector<cl_uint> Numbers::download() const {
  std::vector<cl_uint> got(size());
  GPUTIME_CL_CHECK(queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, bytes(), got.data()));
  return got;
}

std::optional<gputime::Mismatch> Numbers::write_mismatch() const {
  return gputime::first_mismatch(download(), std::span(host(), size()));
}

std::optional<gputime::Mismatch> Numbers::scramble_mismatch(std::span<const cl_uint> got) const {
  std::vector<cl_uint> expected(size());
  for (cl_uint i = 0; i < expected.size(); ++i) expected[i] = scrambled(i, key_);
  return gputime::first_mismatch(got, expected);
}

std::optional<gputime::Mismatch> Numbers::scramble_mismatch() const {
  return scramble_mismatch(download());
}

Picture::Picture(const cl::Context& context, const cl::Device& device, std::size_t pixels,
                 std::uint64_t seed)
    : context_(context),
      device_(device),
      host_pixels_(pixels),
      host_negative_(pixels),
      input_(make_buffer(context, pixels)),
      output_(make_buffer(context, pixels)),
      invert_(make_kernel(context, "invert")) {
  gputime::Random(seed).fill(host_pixels_, 1, 254);
  GPUTIME_CL_CHECK(invert_.setArg(0, input_));
  GPUTIME_CL_CHECK(invert_.setArg(1, output_));
  const cl::CommandQueue queue = gputime::opencl::profiling_queue(context, device);
  clear(queue, input_, pixels);
  GPUTIME_CL_CHECK(queue.enqueueNDRangeKernel(invert_, cl::NullRange, pixels));
  clear(queue, output_, pixels);
}

std::optional<gputime::Mismatch> Picture::negative_mismatch() const {
  std::vector<std::uint8_t> expected(size());
  std::transform(host_pixels_.begin(), host_pixels_.end(), expected.begin(),
                 [](std::uint8_t pixel) { return 255 - pixel; });
  return gputime::first_mismatch(host_negative_, expected);
}
