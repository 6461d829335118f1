add_subdirectory(programs)

add_executable(conformance)
target_device_sources(conformance
  main.cpp bench.cu context.cu copies.cu errors.cu events.cu ordering.cu visibility.cu waits.cu)
target_link_libraries(conformance PRIVATE labs::device)
compile_quickly(conformance)
add_dependencies(course conformance)
