# The programs that side_by_side.py runs. docs/benchmark.md describes them.
add_library(peer_kernels OBJECT)
target_device_sources(peer_kernels kernels.cu)
target_link_libraries(peer_kernels PUBLIC labs::device)
set_target_properties(peer_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(measure_figures measure_figures.cpp)
target_link_libraries(measure_figures PRIVATE peer_kernels labs::measure)

add_executable(pinned_copies)
target_device_sources(pinned_copies pinned_copies.cu)
target_link_libraries(pinned_copies PRIVATE labs::measure)
add_dependencies(benchmarks measure_figures pinned_copies)

if(LABS_BACKEND STREQUAL "cuda")
  # The same kernels, for other tools to load.
  add_library(peer_kernels_module MODULE)
  target_link_libraries(peer_kernels_module PRIVATE peer_kernels)
  set_target_properties(peer_kernels_module PROPERTIES
    PREFIX "" OUTPUT_NAME peer_kernels LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_dependencies(benchmarks peer_kernels_module)

  find_path(CUPTI_INCLUDE cupti.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include")
  if(TARGET CUDA::cupti AND CUPTI_INCLUDE)
    add_executable(cupti_figures cupti_figures.cpp)
    target_include_directories(cupti_figures SYSTEM PRIVATE "${CUPTI_INCLUDE}")
    target_link_libraries(cupti_figures PRIVATE peer_kernels CUDA::cupti)
    add_dependencies(benchmarks cupti_figures)
  endif()
endif()
