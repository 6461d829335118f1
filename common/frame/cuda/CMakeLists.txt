add_frame_part(cuda platform.cpp)
target_link_libraries(frame_cuda PUBLIC frame_program labs::device)
target_compile_definitions(frame_cuda PRIVATE LABS_BACKEND="${LABS_BACKEND}")

if(LABS_BACKEND STREQUAL "sim")
  target_sources(frame_cuda PRIVATE mystery_simulated.cpp trace_simulated.cpp)
  target_include_directories(frame_cuda PRIVATE "${LABS_ROOT}/common/sim/control")
  set(discovery discovery_simulated.cpp)
else()
  target_sources(frame_cuda PRIVATE mystery_hardware.cpp trace_hardware.cpp)
  set(discovery discovery_hardware.cpp)
  set(extras "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI")
  find_path(LABS_CUPTI_HEADERS cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} "${extras}/include")
  find_library(LABS_CUPTI_LIBRARY cupti HINTS "${CUDAToolkit_LIBRARY_DIR}" "${extras}/lib64")
  if(LABS_CUPTI_HEADERS AND LABS_CUPTI_LIBRARY)
    target_sources(frame_cuda PRIVATE cupti.cpp)
    target_include_directories(frame_cuda SYSTEM PRIVATE "${LABS_CUPTI_HEADERS}")
    target_compile_definitions(frame_cuda PRIVATE LABS_CUPTI_LIBRARY="${LABS_CUPTI_LIBRARY}")
  endif()
endif()
compile_quickly(frame_cuda)

add_frame_part(cuda_check
  journal.cpp reading.cpp recorder.cpp stamps.cu taps.cpp timeline.cpp trials.cpp watch.cpp)
target_sources(frame_cuda_check PRIVATE discovery.cpp ${discovery})
target_link_libraries(frame_cuda_check PUBLIC frame_check frame_cuda)
# The linker redirects only calls that cross from one object file to another.
compile_as_one(frame_cuda_check ${discovery} taps.cpp stamps.cu)

read_taps(wraps)
# Libraries later in the link line make tapped calls too, so the taps must be pulled in regardless.
list(APPEND wraps -Wl,--undefined=__wrap_clock)
target_link_options(frame_cuda_check INTERFACE ${wraps})

set(link_line
  $<TARGET_FILE:frame_cuda_check> $<TARGET_FILE:frame_cuda> ${LABS_DEVICE_LINK_LINE} ${wraps})
set_target_properties(frame_cuda_check PROPERTIES
  LABS_STUDENT_LIBRARY labs::device
  LABS_LINK_LINE "${link_line}")
