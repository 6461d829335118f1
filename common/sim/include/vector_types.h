// CUDA's small vector types, with the sizes and alignments that they have on a card.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SIM_VECTOR_TYPES(name, T)                                       \
  struct alignas(2 * sizeof(T)) name##2 {                               \
    T x, y;                                                             \
  };                                                                    \
  struct name##3 {                                                      \
    T x, y, z;                                                          \
  };                                                                    \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {          \
    T x, y, z, w;                                                       \
  };                                                                    \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

SIM_VECTOR_TYPES(char, signed char)
SIM_VECTOR_TYPES(uchar, unsigned char)
SIM_VECTOR_TYPES(short, short)
SIM_VECTOR_TYPES(ushort, unsigned short)
SIM_VECTOR_TYPES(int, int)
SIM_VECTOR_TYPES(uint, unsigned)
SIM_VECTOR_TYPES(longlong, long long)
SIM_VECTOR_TYPES(ulonglong, unsigned long long)
SIM_VECTOR_TYPES(float, float)
SIM_VECTOR_TYPES(double, double)
#undef SIM_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
