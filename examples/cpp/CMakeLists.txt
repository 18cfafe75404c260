find_package(Threads REQUIRED)
add_executable(segment_cpp segment.cpp)
target_link_libraries(segment_cpp PRIVATE superpix::superpix Threads::Threads)
add_test(NAME example_cpp COMMAND segment_cpp)

add_executable(strips strips.cpp)
target_link_libraries(strips PRIVATE superpix::superpix)
