# gputime needs only the standard library and, for its device halves, CUDA or OpenCL.
find_package(Threads REQUIRED)

function(gputime_add_part part)
  add_library(gputime_${part} STATIC ${ARGN})
  add_library(gputime::${part} ALIAS gputime_${part})
  target_compile_features(gputime_${part} PUBLIC cxx_std_20)
  target_include_directories(gputime_${part} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${part}/include>")
  set_target_properties(gputime_${part} PROPERTIES EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
gputime_add_part(core ${core_sources})

# cuda/ is written against the CUDA runtime's interface alone. hardware/ holds the few things that
# need a real card or real threads.
if(CMAKE_CUDA_COMPILER_LOADED)
  include(cmake/cuda20.cmake)
  find_package(CUDAToolkit 12 REQUIRED)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu hardware/*.cpp)
  gputime_add_part(cuda ${cuda_sources})
  target_compile_features(gputime_cuda PUBLIC cuda_std_20)
  target_include_directories(gputime_cuda PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/hardware/include>")
  target_link_libraries(gputime_cuda PUBLIC gputime::core CUDA::cudart_static Threads::Threads)
endif()
