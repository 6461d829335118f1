# A recipe builds a file that CMake doesn't know (`check --file`, `grade`, `try`) as CMake would
# have. It has one argument a line and an empty line between commands. The workbook fills in
# {source}, {work} and {program}.

# write_recipe(<name> <cu|cpp> <target whose include path and definitions to use> <link argument>...)
function(write_recipe name extension like)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(cxx_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  separate_arguments(link_flags UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
  set(includes "$<TARGET_PROPERTY:${like},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${like},COMPILE_DEFINITIONS>")
  set(search "-I$<JOIN:$<FILTER:$<REMOVE_DUPLICATES:${includes}>,EXCLUDE,^/usr/include$>,\n-I>")
  string(APPEND search "$<$<BOOL:${definitions}>:\n-D$<JOIN:${definitions},\n-D>>")

  set(commands "")
  set(compile "${CMAKE_CXX_COMPILER}" ${cxx_flags} -std=c++20 -Wall -Wextra)
  if(extension STREQUAL "cpp")
    list(APPEND compile -x c++ {source})
  elseif(LABS_BACKEND STREQUAL "sim")
    set(commands "$<TARGET_FILE:sim_translate>\n{source}\n{work}/translated.cpp\n\n")
    list(APPEND compile {work}/translated.cpp)
  else()
    separate_arguments(cuda_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}}")
    set(compile "${CMAKE_CUDA_COMPILER}" ${cuda_flags} -std=c++20 -Xcompiler=-Wall,-Wextra)
    if(CMAKE_CUDA_HOST_COMPILER)
      list(APPEND compile -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
    endif()
    foreach(card IN LISTS CMAKE_CUDA_ARCHITECTURES)
      if(card MATCHES "^([0-9]+[af]?)")
        # The second form is PTX, which a card newer than the toolkit needs.
        foreach(form sm compute)
          list(APPEND compile "-gencode=arch=compute_${CMAKE_MATCH_1},code=${form}_${CMAKE_MATCH_1}")
        endforeach()
      else()
        list(APPEND compile "-arch=${card}")
      endif()
    endforeach()
    list(APPEND compile -x cu {source})
  endif()
  list(APPEND compile "${search}" -c -o {work}/measure.o)

  set(link "${CMAKE_CXX_COMPILER}" ${cxx_flags} ${link_flags} {work}/measure.o
    -Wl,--start-group ${ARGN} -Wl,--end-group -pthread -o {program})
  list(TRANSFORM link REPLACE "^(\\$<TARGET_OBJECTS:.*>)$" "$<JOIN:\\1,\n>")
  list(JOIN compile "\n" compile)
  list(JOIN link "\n" link)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/recipes/${name}.txt"
    CONTENT "${commands}${compile}\n\n${link}\n")
endfunction()

set(LABS_FMT_LINK_LINE $<TARGET_LINKER_FILE:fmt::fmt> -Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt>)

# `lab try` gives a program the device and the whole library.
add_custom_target(try_harness)
add_dependencies(try_harness gputime_measure)
if(LABS_BACKEND STREQUAL "sim")
  add_dependencies(try_harness sim_translate)
  write_recipe(try cu gputime_measure
    $<TARGET_FILE:gputime_measure> ${LABS_DEVICE_LINK_LINE} ${LABS_FMT_LINK_LINE})
else()
  write_recipe(try cu gputime_measure $<TARGET_FILE:gputime_measure> ${LABS_DEVICE_LINK_LINE})
endif()
add_dependencies(course try_harness)
