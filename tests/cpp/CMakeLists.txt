find_package(Threads REQUIRED)

function(add_cpp_test name source)
  add_executable(cpp_${name} "${source}")
  target_compile_features(cpp_${name} PRIVATE cxx_std_17)
  target_link_libraries(cpp_${name} PRIVATE superpix::superpix Threads::Threads ${ARGN})
  add_test(NAME cpp_${name} COMMAND cpp_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_cpp_test(${name} "${source}")
endforeach()

if(OpenCV_FOUND)
  add_cpp_test(opencv opencv/adapter.cpp opencv_imgproc opencv_ximgproc)
  add_cpp_test(stand_ins opencv/stand_ins.cpp opencv_imgproc opencv_ximgproc)
endif()
