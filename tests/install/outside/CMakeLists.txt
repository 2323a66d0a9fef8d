# A user's project, which knows Weft only as installed.
cmake_minimum_required(VERSION 3.22)
project(Outside LANGUAGES C CXX)
find_package(Weft 0.1 REQUIRED)

add_executable(subscriber ../../../examples/subscriber.c)
target_link_libraries(subscriber PRIVATE Weft::rti)
add_executable(publisher publisher.cpp)
target_link_libraries(publisher PRIVATE Weft::rti1516e)
