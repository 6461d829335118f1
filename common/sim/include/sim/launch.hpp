// What a launch becomes. The translator turns `k<<<grid, block>>>(a, b)` into
// `SIM_KERNEL(k)(grid, block)(a, b)`.
#pragma once

#include <driver_types.h>

#include <sim/kernel_thread.hpp>
#include <type_traits>

// The first lambda yields the kernel's address, and can be called only if the name stands for one
// function. The second serves overloads, deduced templates and default arguments.
#define SIM_KERNEL(...)                                                                        \
  ::sim::kernel(                                                                               \
      #__VA_ARGS__,                                                                            \
      [&](auto sim_take) -> decltype(sim_take(__VA_ARGS__)) { return sim_take(__VA_ARGS__); }, \
      [&](auto... sim_arguments) { __VA_ARGS__(sim_arguments...); })

namespace sim {

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  const char* file = "";  ///< Where the launch is written. It stands for the kernel's module.
};

/// A kernel with copies of its arguments.
class BoundKernel {
 public:
  virtual ~BoundKernel() = default;
  /// Runs every thread of the block that the cursor names.
  virtual void run_block() const = 0;
};

/// Queues a launch and takes over `kernel`. `address` is null if the name alone doesn't settle it.
void launch(const char* name, const void* address, const LaunchShape& shape, BoundKernel* kernel);

template <class Thread>
class BoundKernelOf final : public BoundKernel {
 public:
  explicit BoundKernelOf(const Thread& thread) : thread_(thread) {}

  void run_block() const override {
    const dim3 size = cursor.block_size;
    for (unsigned z = 0; z < size.z; ++z) {
      for (unsigned y = 0; y < size.y; ++y) {
        cursor.thread = {0, y, z};
        for (unsigned x = 0; x < size.x; ++x) {
          cursor.thread.x = x;
          thread_();
          ++cursor.number;
        }
      }
    }
  }

 private:
  Thread thread_;
};

/// A launch that lacks only its arguments, whose types choose the kernel.
template <class Call>
struct LaunchByName {
  const char* name;
  Call call;
  const void* address = nullptr;
  LaunchShape shape{};

  template <class... Argument>
  void operator()(Argument... arguments) const {
    const auto thread = [call = call, arguments...] { call(arguments...); };
    launch(name, address, shape, new BoundKernelOf<decltype(thread)>(thread));
  }
};

/// A launch of a known function. Arguments are converted, and a variable that holds the kernel is
/// read, at the launch: both may be gone by the time the kernel runs.
template <class Call, class... Parameter>
struct LaunchByAddress {
  const char* name;
  Call call;
  void (*function)(Parameter...);
  LaunchShape shape{};

  void operator()(Parameter... arguments) const {
    LaunchByName<decltype(function)>{name, function, (const void*)function, shape}(arguments...);
  }

  template <class... Argument, class = std::enable_if_t<sizeof...(Argument) < sizeof...(Parameter)>>
  void operator()(Argument... arguments) const {
    LaunchByName<Call>{name, call, (const void*)function, shape}(arguments...);
  }
};

/// Takes what stood between the angle brackets.
template <class Launch>
struct Unshaped {
  Launch launch;

  Launch operator()(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                    cudaStream_t stream = nullptr, const char* file = __builtin_FILE()) {
    launch.shape = {grid, block, shared_bytes, stream, file};
    return launch;
  }
};

struct TakeAddress {
  template <class... Parameter>
  auto operator()(void (*function)(Parameter...)) const {
    return function;
  }
};

template <class Call, class... Parameter>
auto known_kernel(const char* name, Call call, void (*function)(Parameter...)) {
  return Unshaped<LaunchByAddress<Call, Parameter...>>{{name, call, function}};
}

template <class Find, class Call>
auto kernel(const char* name, [[maybe_unused]] Find find, Call call) {
  if constexpr (std::is_invocable_v<Find, TakeAddress>) {
    return known_kernel(name, call, find(TakeAddress{}));
  } else {
    return Unshaped<LaunchByName<Call>>{{name, call}};
  }
}

}  // namespace sim
