cmake_minimum_required(VERSION 3.25...4.1)
project(gpu_timing_labs VERSION 0.1.0 LANGUAGES CXX)

include(common/cmake/course.cmake)

file(GLOB labs CONFIGURE_DEPENDS labs/*/CMakeLists.txt)
file(GLOB extras CONFIGURE_DEPENDS
  tests/*/CMakeLists.txt benchmarks/CMakeLists.txt docs/CMakeLists.txt)
foreach(list_file IN LISTS labs extras)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
