# The program behind ./lab. A new subcommand is a new file in commands/; anything else in this
# folder or below goes into the library, which the tests link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
set(program_pattern "^(commands/|main\\.cpp|command_line\\.cpp)")
set(program_sources ${sources})
list(FILTER program_sources INCLUDE REGEX "${program_pattern}")
list(FILTER sources EXCLUDE REGEX "${program_pattern}")

add_library(workbook_core STATIC ${sources})
target_include_directories(workbook_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(workbook_core
  PUBLIC fmt::fmt Threads::Threads nlohmann_json::nlohmann_json frame_report ${CMAKE_DL_LIBS})
compile_quickly(workbook_core)

# The instructor's program has this main() too, with other subcommands.
add_library(workbook_main OBJECT main.cpp command_line.cpp)
target_link_libraries(workbook_main PUBLIC workbook_core PRIVATE CLI11::CLI11)
compile_quickly(workbook_main)

set(commands ${program_sources})
list(FILTER commands INCLUDE REGEX "^commands/")
add_executable(workbook ${commands})
target_link_libraries(workbook PRIVATE workbook_main)
compile_quickly(workbook)
add_dependencies(course workbook)

# Each folder is compiled as one unit (see compile_as_one). The files that use nlohmann/json, all
# named *_json.cpp, are a unit of their own.
foreach(source IN LISTS sources program_sources)
  if(source MATCHES "_json\\.cpp$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP json)
  else()
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "folder_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
set_target_properties(workbook workbook_main workbook_core PROPERTIES
  UNITY_BUILD ${LABS_UNITY_BUILD} UNITY_BUILD_MODE GROUP)

# The program finds this file beside its own folder, so no path is compiled in.
file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/workspace.txt" @ONLY
  CONTENT "@LABS_ROOT@
@LABS_BACKEND@
@CMAKE_COMMAND@
@CMAKE_CTEST_COMMAND@
@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@ (@CMAKE_CXX_COMPILER@)
")

if(LABS_BACKEND STREQUAL "cuda")
  add_executable(keep_gpu_busy keep_gpu_busy.cu)
  add_dependencies(course keep_gpu_busy)
endif()
