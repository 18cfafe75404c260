add_executable(segment_c segment.c)
target_link_libraries(segment_c PRIVATE superpix::superpix)
add_test(NAME example_c COMMAND segment_c)
