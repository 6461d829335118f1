# What the labs' programs do beyond calling a student's functions.
set(jitter "${LABS_ROOT}/labs/05_latency_jitter")
if(EXISTS "${jitter}")
  add_unit_test(survey
    SOURCES survey_test.cpp "${jitter}/survey_file.cpp" "${jitter}/survey_report.cpp"
    LIBRARIES frame_report)
  target_include_directories(test_survey PRIVATE "${jitter}")
endif()

# The figures that these scripts expect are those of the simulator's own machine.
foreach(lab 04_multi_gpu_bandwidth 05_latency_jitter)
  if(LABS_BACKEND STREQUAL "sim" AND TARGET ${lab}_solution)
    add_test(NAME sim.${lab}.program
      COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${lab}_test.sh" $<TARGET_FILE:${lab}_solution> "${CMAKE_COMMAND}")
    set_tests_properties(sim.${lab}.program PROPERTIES LABELS "${lab};programs" TIMEOUT 300)
  endif()
endforeach()

set(lab 12_mystery_machine)
if(LABS_BACKEND STREQUAL "sim" AND TARGET ${lab}_solution)
  add_executable(${lab}_biased)
  target_device_sources(${lab}_biased 12_small_biases.cu)
  target_link_libraries(${lab}_biased PRIVATE
    ${lab}_headers ${lab}_invariants ${lab}_workload ${lab}_student_name frame_cuda_check)
  compile_quickly(${lab}_biased)
  add_dependencies(course ${lab}_biased)
  add_test(NAME sim.${lab}.program
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${lab}_test.sh" $<TARGET_FILE:${lab}_solution>
            "${CMAKE_COMMAND}" $<TARGET_FILE:${lab}_biased>
            "${LABS_ROOT}/common/sim/machines/h100.json")
  set_tests_properties(sim.${lab}.program PROPERTIES LABELS "${lab};programs" TIMEOUT 300)
endif()
