cmake_minimum_required(VERSION 3.25...4.1)
project(gpu_timing_labs VERSION 0.1.0 LANGUAGES CXX)

# Another project that fetches this one wants the library, and none of the labs' dependencies.
option(GPUTIME_LIBRARY_ONLY "Build the library without the course" OFF)
if(GPUTIME_LIBRARY_ONLY OR NOT PROJECT_IS_TOP_LEVEL)
  include(common/cmake/library_alone.cmake)
  return()
endif()

include(common/cmake/course.cmake)

file(GLOB labs CONFIGURE_DEPENDS labs/*/CMakeLists.txt)
file(GLOB extras CONFIGURE_DEPENDS
  tests/*/CMakeLists.txt benchmarks/CMakeLists.txt docs/CMakeLists.txt)
foreach(list_file IN LISTS labs extras)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

include(common/cmake/install_tools.cmake)
include(common/cmake/install_package.cmake)
