#include "capture.hpp"
#include "kernel_cost.hpp"
#include "kernel_run.hpp"

using namespace sim;

namespace {

bool is_possible(const LaunchShape& shape) {
  const auto within = [](unsigned size, unsigned most) { return size >= 1 && size <= most; };
  const dim3 block = shape.block;
  return within(block.x, max_threads_per_block) && within(block.y, max_threads_per_block) &&
         within(block.z, max_block_depth) &&
         within(block.x * block.y * block.z, max_threads_per_block) &&
         within(shape.grid.x, max_grid_width) && within(shape.grid.y, max_grid_height) &&
         within(shape.grid.z, max_grid_height) && shape.shared_bytes <= max_shared_bytes;
}

// A kernel is loaded when it is first used. One whose address is unknown goes by its name.
// Returns whether this was that first use.
bool load(Device& device, const void* address, const char* name) {
  const bool first = device.loaded_kernels.emplace(address, address == nullptr ? name : "").second;
  if (first) spend_us(runtime().machine.first_use.kernel_us);
  return first;
}

// Code reaches the device only when all its earlier work is done. For the first kernel of a file
// the host waits for that. Otherwise the kernel, and later ones in any stream, queue behind it.
std::vector<OperationPtr> work_before_loading(Device& device, const char* file) {
  if (device.loaded_files.emplace(file).second) wait_for(device, unfinished_work(device));
  return unfinished_work(device);
}

}  // namespace

void sim::launch(const char* name, const void* address, const LaunchShape& shape,
                 BoundKernel* kernel) {
  const std::shared_ptr<BoundKernel> owned(kernel);
  if (in_kernel()) not_simulated("a launch from inside a kernel");
  api_call("cudaLaunchKernel", [&] {
    Device& device = current_device();
    const StreamPtr stream = stream_for_work(shape.stream);
    const Machine::Host& model = runtime().machine.host;
    spend_us(is_possible(shape) && !stream->capture ? model.launch_call_us : model.other_call_us);
    if (!is_possible(shape)) forbid_in(stream->capture, cudaErrorInvalidValue);
    require(is_possible(shape));
    require(stream->device == &device, cudaErrorInvalidResourceHandle);
    if (load(device, address, name)) device.before_load = work_before_loading(device, shape.file);
    submit(stream, kernel_body(name, shape, owned), device.before_load);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call(__func__, [&] {
    Device& device = current_device();
    spend_on_call();
    require(attributes != nullptr);
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
    load(device, kernel, "");
    *attributes = {};
    attributes->maxThreadsPerBlock = max_threads_per_block;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return api_call(__func__, [&] {
    Device& device = current_device();
    spend_on_call();
    require(blocks != nullptr && block_size > 0);
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
    load(device, kernel, "");
    const LaunchShape shape{1, static_cast<unsigned>(block_size), shared_bytes, nullptr};
    *blocks = is_possible(shape)
                  ? Occupancy(runtime().machine.device, 1, shape.block).resident_per_sm
                  : 0;
  });
}
