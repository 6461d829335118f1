# Installs each solved lab as a measuring tool, such as gputime-03_pinned_pageable.
foreach(list_file IN LISTS labs)
  cmake_path(GET list_file PARENT_PATH folder)
  cmake_path(GET folder FILENAME lab)
  if(TARGET ${lab}_solution)
    install(PROGRAMS $<TARGET_FILE:${lab}_solution> TYPE BIN RENAME gputime-${lab})
  endif()
endforeach()
