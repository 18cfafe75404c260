add_executable(segment_opencv segment.cpp)
target_compile_features(segment_opencv PRIVATE cxx_std_17)
target_link_libraries(segment_opencv PRIVATE superpix::superpix
  opencv_highgui opencv_imgcodecs opencv_imgproc opencv_videoio opencv_ximgproc)
add_test(NAME example_opencv
  COMMAND segment_opencv --write "${PROJECT_SOURCE_DIR}/src/bin/superpix/coffee.png")
