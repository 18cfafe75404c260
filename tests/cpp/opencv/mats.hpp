// What the tests against the real OpenCV share.
#ifndef SUPERPIX_TESTS_MATS_HPP
#define SUPERPIX_TESTS_MATS_HPP

#include <opencv2/imgproc.hpp>
#include <superpix/opencv.hpp>

#include "../../c/check.h"
#include "../../c/scene.h"

inline cv::Mat scene(int width, int height, int channels = 3) {
    cv::Mat mat(height, width, CV_8UC(channels));
    draw_scene(mat.data, width, height, channels);
    return mat;
}

inline bool same(const cv::Mat &a, const cv::Mat &b) {
    return a.size == b.size && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
}

inline void check_regions(const cv::Mat &labels, const cv::Mat &image, int count) {
    CHECK(labels.type() == CV_32SC1 && labels.size == image.size);
    check_labels(labels.ptr<int32_t>(), labels.total(), size_t(count));
}

template <class Call>
bool raises(const std::string &words, Call call) {
    try {
        call();
    } catch (const cv::Exception &error) {
        return error.msg.find(words) != std::string::npos;
    }
    return false;
}

#endif
