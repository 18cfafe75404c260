cmake_minimum_required(VERSION 3.21)
project(firmware C)

set(SUPERPIX_FEATURES "")
set(SUPERPIX_SMALL ON)
add_subdirectory(../.. superpix)
include(board.cmake)

set(width 160)
set(height 120)
set(count 100)

add_executable(firmware main.c)
target_compile_definitions(firmware PRIVATE WIDTH=${width} HEIGHT=${height} COUNT=${count})
target_link_libraries(firmware PRIVATE board superpix::superpix)
target_link_options(firmware PRIVATE LINKER:-Map=firmware.map)
superpix_workspace_size(firmware FRAME_WORKSPACE
  WIDTH ${width} HEIGHT ${height} FORMAT RGB565 COUNT ${count})

enable_testing()
add_test(NAME firmware COMMAND firmware)
