add_executable(segment_opencv segment.cpp)
target_compile_features(segment_opencv PRIVATE cxx_std_17)
target_link_libraries(segment_opencv PRIVATE superpix::superpix
  opencv_highgui opencv_imgcodecs opencv_imgproc opencv_videoio opencv_ximgproc)
add_test(NAME example_opencv
  COMMAND segment_opencv --write "${PROJECT_SOURCE_DIR}/src/bin/superpix/coffee.png")

add_executable(planar_patches planar_patches.cpp)
target_compile_features(planar_patches PRIVATE cxx_std_17)
target_link_libraries(planar_patches PRIVATE superpix::superpix opencv_imgcodecs)
# The picture's own brightness serves as its depth map.
set(picture "${PROJECT_SOURCE_DIR}/src/bin/superpix/coffee.png")
add_test(NAME example_planar_patches COMMAND planar_patches "${picture}" "${picture}")
