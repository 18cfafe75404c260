// superpix for OpenCV: `cv::Mat labels = superpix::segment(bgr, 400);`
//
// A Mat is read in place, whatever its strides. A failure raises a cv::Exception.
#ifndef SUPERPIX_OPENCV_HPP
#define SUPERPIX_OPENCV_HPP

#include <opencv2/opencv_modules.hpp>

#include "opencv/calls.hpp"
#ifdef HAVE_OPENCV_XIMGPROC
#include "opencv/stand_ins.hpp"
#endif

#endif
