// CUDA's keywords and built-in device functions. Threads run one after another, so atomics and
// fences are plain code, and whatever needs threads to meet is refused.
#pragma once

#include <math.h>

#include <sim/kernel_thread.hpp>
#include <type_traits>

#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// The translator follows each declaration of shared memory with a SharedMemory object.
#define __shared__ static
namespace sim {
struct SharedMemory {
  SharedMemory() { not_simulated("__shared__ memory"); }
};
}  // namespace sim

inline void __syncthreads() { sim::not_simulated("__syncthreads"); }
inline void __syncwarp(unsigned = ~0U) { sim::not_simulated("__syncwarp"); }

#define SIM_WARP_FUNCTION(name)                              \
  template <class T, class... Rest>                          \
  T name(unsigned /*mask*/, T /*value*/, Rest... /*rest*/) { \
    sim::not_simulated(#name);                               \
  }
SIM_WARP_FUNCTION(__shfl_sync)
SIM_WARP_FUNCTION(__shfl_up_sync)
SIM_WARP_FUNCTION(__shfl_down_sync)
SIM_WARP_FUNCTION(__shfl_xor_sync)
SIM_WARP_FUNCTION(__ballot_sync)
SIM_WARP_FUNCTION(__all_sync)
SIM_WARP_FUNCTION(__any_sync)
#undef SIM_WARP_FUNCTION

inline void __threadfence_block() {}
inline void __threadfence() {}
inline void __threadfence_system() {}
inline void __nanosleep(unsigned nanoseconds) { sim::spin(nanoseconds); }
inline long long clock64() { return sim::device_cycles(); }
[[noreturn]] inline void __trap() { sim::trap(); }

#define SIM_ATOMIC(name, result)                               \
  template <class T>                                           \
  T name(T* address, std::type_identity_t<T> value) {          \
    const T old = *address;                                    \
    *address = (result);                                       \
    return old;                                                \
  }                                                            \
  template <class T>                                           \
  T name##_system(T* address, std::type_identity_t<T> value) { \
    return name(address, value);                               \
  }
SIM_ATOMIC(atomicAdd, old + value)
SIM_ATOMIC(atomicSub, old - value)
SIM_ATOMIC(atomicExch, value)
SIM_ATOMIC(atomicMin, value < old ? value : old)
SIM_ATOMIC(atomicMax, value > old ? value : old)
SIM_ATOMIC(atomicAnd, (old & value))
SIM_ATOMIC(atomicOr, old | value)
SIM_ATOMIC(atomicXor, old ^ value)
SIM_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
SIM_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef SIM_ATOMIC

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  const T old = *address;
  if (old == expected) *address = value;
  return old;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T __ldcg(const T* address) {
  return *address;
}

// Plain overloads, because a template would tie with std::min under `using namespace std`.
#define SIM_MIN_AND_MAX(T)                            \
  constexpr T min(T a, T b) { return b < a ? b : a; } \
  constexpr T max(T a, T b) { return a < b ? b : a; }
SIM_MIN_AND_MAX(int)
SIM_MIN_AND_MAX(unsigned)
SIM_MIN_AND_MAX(long)
SIM_MIN_AND_MAX(unsigned long)
SIM_MIN_AND_MAX(long long)
SIM_MIN_AND_MAX(unsigned long long)
#undef SIM_MIN_AND_MAX
inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }

namespace sim {
template <class A, class B>
concept MixedNumbers = std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && !std::is_same_v<A, B>;
}  // namespace sim

template <class A, sim::MixedNumbers<A> B>
constexpr auto min(A a, B b) {
  return min(static_cast<decltype(a + b)>(a), static_cast<decltype(a + b)>(b));
}
template <class A, sim::MixedNumbers<A> B>
constexpr auto max(A a, B b) {
  return max(static_cast<decltype(a + b)>(a), static_cast<decltype(a + b)>(b));
}

// The C library declares these names for its own use, so they can only be macros.
#define __sinf(x) sinf(x)
#define __cosf(x) cosf(x)
#define __expf(x) expf(x)
#define __logf(x) logf(x)
#define __powf(x, y) powf(x, y)
#define rsqrtf(x) (1.0F / sqrtf(x))
#define rsqrt(x) (1.0 / sqrt(x))

inline float __fdividef(float a, float b) { return a / b; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0.0F), 1.0F); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
