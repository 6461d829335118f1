if(TARGET gputime::opencl)
  add_unit_test(timing_opencl SOURCES opencl_test.cpp LIBRARIES gputime::opencl)
  set_tests_properties(unit.timing_opencl PROPERTIES
    RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "THREW exception: there is no OpenCL device")
endif()
