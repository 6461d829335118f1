cmake_minimum_required(VERSION 3.25...4.1)
project(opencl_events LANGUAGES CXX)
include(../../common/cmake/course.cmake)
add_lab(SOURCES pairs.cpp WITHHOLD cl_timers.hpp)
