# A user's project that has no CUDA of its own. .ci/steps/consumers.sh builds it outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(statistics LANGUAGES CXX)

if(GPUTIME_URL)
  include(FetchContent)
  FetchContent_Declare(gputime GIT_REPOSITORY "${GPUTIME_URL}" GIT_TAG "${GPUTIME_TAG}")
  FetchContent_MakeAvailable(gputime)
else()
  find_package(gputime 0.1 REQUIRED)
endif()

add_executable(statistics statistics.cpp)
target_link_libraries(statistics PRIVATE gputime::core)
