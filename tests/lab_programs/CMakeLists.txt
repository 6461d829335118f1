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
