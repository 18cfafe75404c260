# The top of an archive of built libraries, for FetchContent and add_subdirectory.
cmake_minimum_required(VERSION 3.21)

file(GLOB package "${CMAKE_CURRENT_LIST_DIR}/lib*/cmake/superpix/superpixConfig.cmake")
include("${package}")
set_target_properties(superpix::superpix PROPERTIES IMPORTED_GLOBAL ON)
