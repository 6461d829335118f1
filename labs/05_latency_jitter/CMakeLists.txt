cmake_minimum_required(VERSION 3.25...4.1)
project(latency_jitter LANGUAGES CXX)
include(../../common/cmake/course.cmake)
add_lab(SOURCES survey.cpp survey_file.cpp survey_report.cpp)
