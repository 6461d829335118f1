# Installs the library, and the files that find_package(gputime) reads.
option(GPUTIME_INSTALL "Install gputime" ${PROJECT_IS_TOP_LEVEL})
include(GNUInstallDirs)
set(gputime_package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/gputime")

function(gputime_install_headers folder)
  if(GPUTIME_INSTALL)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
  endif()
endfunction()

# Each part has a file of targets to itself, so that a machine with no CUDA can load the others.
function(gputime_install_part folder name)
  if(GPUTIME_INSTALL)
    gputime_install_headers(${folder})
    install(TARGETS gputime_${folder} EXPORT gputime-${name}
      INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT gputime-${name} NAMESPACE gputime:: DESTINATION "${gputime_package_folder}")
  endif()
endfunction()

# A lab that is configured alone has no version to give the package.
if(GPUTIME_INSTALL AND PROJECT_VERSION)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(gputime-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/gputime-config.cmake cmake/cuda20.cmake
    "${CMAKE_CURRENT_BINARY_DIR}/gputime-config-version.cmake"
    DESTINATION "${gputime_package_folder}")
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/../../../LICENSE"
    DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/gputime")
endif()
