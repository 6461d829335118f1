# Programs behind the figures in the docs. The target `benchmarks` builds them; `all` does not.
add_custom_target(benchmarks)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS lists)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory("${folder}" EXCLUDE_FROM_ALL)
endforeach()
