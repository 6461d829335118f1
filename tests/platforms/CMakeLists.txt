foreach(name IN ITEMS slurm container)
  add_test(NAME platforms.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh"
    $<TARGET_FILE:workbook> "${CMAKE_COMMAND}")
  set_tests_properties(platforms.${name} PROPERTIES LABELS platforms TIMEOUT 120)
endforeach()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_package(Git QUIET)
if(Python3_FOUND AND Git_FOUND)
  add_test(NAME platforms.colab COMMAND Python3::Interpreter -B
    "${CMAKE_CURRENT_SOURCE_DIR}/colab_test.py" $<TARGET_FILE:workbook> "${CMAKE_COMMAND}")
  set_tests_properties(platforms.colab PROPERTIES LABELS platforms TIMEOUT 120)
endif()
