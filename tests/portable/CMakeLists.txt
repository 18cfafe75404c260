# A project of its own, to be configured with each toolchain file.
cmake_minimum_required(VERSION 3.21)
project(portable C)

# Windows finds a DLL beside the program.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
enable_testing()
add_subdirectory(../.. superpix)
add_executable(labels labels.c)
target_link_libraries(labels PRIVATE superpix::superpix)
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  include(../../examples/firmware/board.cmake)
  target_link_libraries(labels PRIVATE board)
elseif(UNIX)
  add_subdirectory(../c c)
endif()

# QEMU sends a board's output to stderr.
add_custom_target(report COMMAND labels > labels.txt 2>&1 || (cat labels.txt && false))
