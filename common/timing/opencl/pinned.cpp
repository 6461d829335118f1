#include <gputime/cl_pinned.hpp>

namespace gputime::opencl {

PinnedMemory::PinnedMemory(const cl::CommandQueue& queue, Bytes size)
    : queue_(queue),
      buffer_(make<cl::Buffer>(queue.getInfo<CL_QUEUE_CONTEXT>(),
                               CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size.count(), nullptr)),
      size_(size) {
  cl_int mapped = CL_SUCCESS;
  data_ = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size.count(),
                                  nullptr, nullptr, &mapped);
  GPUTIME_CL_CHECK(mapped);
}

PinnedMemory::~PinnedMemory() {
  queue_.enqueueUnmapMemObject(buffer_, data_);
  queue_.finish();
}

}  // namespace gputime::opencl
