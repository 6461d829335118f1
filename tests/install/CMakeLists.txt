# .ci/steps/consumers.sh builds this project outside the checkout. Here it meets our warnings and lint.
add_executable(consumer_statistics EXCLUDE_FROM_ALL statistics/statistics.cpp)
target_link_libraries(consumer_statistics PRIVATE gputime::core)
