cmake_minimum_required(VERSION 3.21)
project(app C)

find_package(superpix REQUIRED)
add_executable(app ../../examples/c/segment.c)
target_link_libraries(app PRIVATE superpix::superpix)
