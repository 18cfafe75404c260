# A project of its own, which instructions.py configures for each processor.
cmake_minimum_required(VERSION 3.21)
project(instructions C)

add_subdirectory(../.. superpix)
add_executable(methods methods.c)
# photo.h is written there.
target_include_directories(methods PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(methods PRIVATE superpix::superpix)
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  include(../../examples/firmware/board.cmake)
  target_link_libraries(methods PRIVATE board)
else()
  target_link_options(methods PRIVATE -static)
endif()
