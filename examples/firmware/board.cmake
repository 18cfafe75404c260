# What a program needs to start on the MPS2 board that QEMU emulates. With no _sbrk, anything that
# wants a heap fails to link.
add_library(board INTERFACE)
target_sources(board INTERFACE "${CMAKE_CURRENT_LIST_DIR}/board.c")
target_link_options(board INTERFACE
  "-T${CMAKE_CURRENT_LIST_DIR}/board.ld" -nostartfiles --specs=nano.specs
  LINKER:--gc-sections LINKER:-z,noexecstack)
