if(NOT TARGET gputime::opencl)
  set_property(GLOBAL PROPERTY LABS_opencl_MISSING
    "OpenCL's headers are missing (apt install ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd)")
  return()
endif()

# Nothing here links labs::device: the simulator's clock would corrupt the driver's timestamps.
add_frame_part(opencl platform.cpp trace.cpp)
target_include_directories(frame_opencl PUBLIC include)
target_link_libraries(frame_opencl PUBLIC frame_program gputime::opencl)

add_frame_part(opencl_check gate.cpp reading.cpp taps.cpp)
target_link_libraries(frame_opencl_check PUBLIC frame_check frame_opencl Threads::Threads)
compile_quickly(frame_opencl)
compile_quickly(frame_opencl_check)

read_taps(wraps)
target_link_options(frame_opencl_check INTERFACE ${wraps})

set(link_line $<TARGET_FILE:frame_opencl_check> $<TARGET_FILE:frame_opencl>
  $<TARGET_FILE:gputime_opencl> $<TARGET_FILE:gputime_core> "${OpenCL_LIBRARY}" ${wraps})
set_target_properties(frame_opencl_check PROPERTIES
  LABS_STUDENT_LIBRARY gputime::opencl
  LABS_LINK_LINE "${link_line}")
