if(NOT LABS_BACKEND STREQUAL "sim")
  return()
endif()

add_unit_test(sim_device SOURCES launches.cu LIBRARIES sim_clock sim_runtime)
