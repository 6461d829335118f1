# Real threads with the real clock, on either back end. This is the test for ThreadSanitizer.
add_unit_test(real_workers
  SOURCES workers_test.cpp "${LABS_ROOT}/common/timing/hardware/workers.cpp"
  LIBRARIES Threads::Threads)
target_include_directories(test_real_workers PRIVATE "${LABS_ROOT}/common/timing/core/include")

if(NOT LABS_BACKEND STREQUAL "sim")
  return()
endif()

add_unit_test(sim_device
  SOURCES cache_test.cu clocks_test.cu copies_test.cu graphs_test.cu kernels_test.cu
          launches_test.cu ordering_test.cu virtual_workers_test.cu workers_test.cpp
  LIBRARIES sim_clock sim_runtime gputime::core)

add_unit_test(sim_invention SOURCES invention_test.cu LIBRARIES sim_clock sim_runtime gputime::core)
target_include_directories(test_sim_invention PRIVATE "${LABS_ROOT}/common/sim/control")

add_executable(sim_scenarios)
sim_target_sources(sim_scenarios programs/scenarios.cu)
add_executable(sim_ordinary_program)
sim_target_sources(sim_ordinary_program programs/ordinary.cu)
foreach(program sim_scenarios sim_ordinary_program)
  target_link_libraries(${program} PRIVATE sim_clock sim_runtime gputime::core)
  compile_quickly(${program})
endforeach()

# These run without the virtual clock.
add_unit_test(sim_tools
  SOURCES machine_test.cpp programs_test.cpp translator_test.cpp
  LIBRARIES sim_runtime sim_translator gputime::core nlohmann_json::nlohmann_json)
target_include_directories(test_sim_tools PRIVATE "${LABS_ROOT}/common/sim/src")
target_compile_definitions(test_sim_tools PRIVATE
  "PROGRAMS=\"$<TARGET_FILE_DIR:sim_scenarios>\"" "MACHINES=\"${LABS_ROOT}/common/sim/machines\"")
add_dependencies(test_sim_tools
  calibrate_machine sim_check_machine sim_ordinary_program sim_scenarios sim_translate)
