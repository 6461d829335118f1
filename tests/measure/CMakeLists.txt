add_unit_test(measure_statistics SOURCES blocks_test.cpp LIBRARIES gputime::core)

add_unit_test(measure_device ON_DEVICE
  SOURCES compare_test.cpp measure_test.cu review_test.cpp
  LIBRARIES labs::measure)
