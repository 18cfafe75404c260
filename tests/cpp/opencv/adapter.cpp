// superpix/opencv.hpp against the real OpenCV.
#include <opencv2/imgproc.hpp>
#include <superpix/opencv.hpp>

#include "../../c/check.h"
#include "../../c/scene.h"

namespace {

cv::Mat scene(int width, int height, int channels = 3) {
    cv::Mat mat(height, width, CV_8UC(channels));
    draw_scene(mat.data, width, height, channels);
    return mat;
}

bool same(const cv::Mat &a, const cv::Mat &b) {
    return a.size == b.size && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
}

void check_regions(const cv::Mat &labels, const cv::Mat &image, int count) {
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

void takes_colour_as_bgr_on_any_threads() {
    const cv::Mat bgr = scene(400, 300);
    cv::Mat rgb, bgra, expected(bgr.size(), CV_32SC1);
    cv::cvtColor(bgr, rgb, cv::COLOR_BGR2RGB);
    cv::cvtColor(bgr, bgra, cv::COLOR_BGR2BGRA);
    superpix::Workspace workspace;
    const superpix::Image image(rgb.data, 400, 300, 400 * 3, SPX_FORMAT_RGB);
    OK(superpix::segment(image, 400, workspace, {expected.ptr<int32_t>(), rgb.total()}).status);
    for (int threads : {0, 1, 3}) {
        cv::setNumThreads(threads);
        CHECK(same(superpix::segment(bgr, 400), expected));
        CHECK(same(superpix::segment(bgra, 400), expected));
    }

    cv::Mat labels;
    CHECK(superpix::segment(superpix::describe(bgr), 400, workspace, labels) == 400);
    const void *first = labels.data;
    superpix::segment(superpix::describe(rgb), 400, workspace, labels);
    CHECK(labels.data == first && !same(labels, expected));
}

void reads_regions_of_interest_in_place() {
    for (int depth : {CV_8U, CV_16U, CV_16S, CV_32F, CV_64F}) {
        for (int channels : {1, 2, 3, 4, 9}) {
            cv::Mat whole;
            scene(90, 70, channels).convertTo(whole, depth);
            const cv::Mat part = whole(cv::Rect(7, 5, 61, 43)), before = whole.clone();
            CHECK(superpix::describe(part).samples.data == part.data);
            const cv::Mat labels = superpix::segment(part, 15);
            check_regions(labels, part, 15);
            CHECK(same(labels, superpix::segment(part.clone(), 15)) && same(whole, before));
        }
    }
}

void takes_volumes_and_masks() {
    const cv::Mat whole = scene(30, 20 * 12, 1).reshape(1, {12, 20, 30});
    const cv::Mat part = whole(std::vector<cv::Range>{{1, 10}, {2, 19}, {3, 28}});
    const cv::Mat labels = superpix::segment(part, 10);
    check_regions(labels, part, 10);
    CHECK(same(labels, superpix::segment(part.clone(), 10)));
    const cv::Mat slice = whole(std::vector<cv::Range>{{4, 5}, {0, 20}, {0, 30}});
    check_regions(superpix::segment(slice, 10), slice, 10);

    cv::Mat canvas = cv::Mat::zeros(80, 100, CV_8UC1), mask = canvas(cv::Rect(5, 5, 90, 70));
    cv::circle(mask, {40, 30}, 25, 1, cv::FILLED);
    CHECK(same(superpix::segment(scene(90, 70), 8, mask) == -1, mask == 0));
}

void follows_a_video() {
    const cv::Mat wide = scene(130, 90);
    superpix::Workspace workspace;
    superpix::VideoState state;
    cv::Mat labels;
    std::vector<uint8_t> renewed;
    for (int left = 0; left < 3; left++) {
        const cv::Mat frame = wide.colRange(left, left + 120);
        superpix::segment_frame(superpix::describe(frame), 30, workspace, state, labels, renewed);
        check_regions(labels, frame, 30);
        CHECK((cv::countNonZero(renewed) == 30) == (left == 0));
    }
}

void names_what_it_refuses() {
    const cv::Mat bgr = scene(20, 10);
    const auto refuses = [](spx_status status, const cv::Mat &image, int count) {
        return raises(spx_status_message(status), [&] { superpix::segment(image, count); });
    };
    CHECK(refuses(SPX_STATUS_EMPTY_IMAGE, cv::Mat(), 4));
    CHECK(refuses(SPX_STATUS_COUNT, bgr, -4));
    CHECK(refuses(SPX_STATUS_SAMPLE, cv::Mat::zeros(4, 4, CV_32SC1), 4));
    CHECK(raises("volumes", [] { superpix::segment(cv::Mat(std::vector(4, 2), CV_8UC1), 2); }));
    CHECK(raises("mask", [&] { superpix::segment(bgr, 4, scene(10, 20, 1)); }));
    CHECK(raises("mask", [&] { superpix::segment(bgr, 4, bgr); }));
    CHECK(raises("region_size", [&] { superpix::createSuperpixelSLIC(bgr, 100, 0); }));
}

// What a program does with either factory's object. Returns the labels.
cv::Mat use(const cv::Ptr<cv::ximgproc::SuperpixelSLIC> &slic, const cv::Mat &image) {
    cv::Mat labels, mask;
    slic->iterate(4);
    for (int percent : {0, 25}) {
        slic->enforceLabelConnectivity(percent);
        slic->getLabels(labels);
        slic->getLabelContourMask(mask);
        CHECK(same(mask, superpix::boundary_mask(labels, SPX_OUTLINE_OPENCV_THICK)));
        slic->getLabelContourMask(mask, false);
        CHECK(same(mask, superpix::boundary_mask(labels, SPX_OUTLINE_OPENCV_THIN)));
    }
    check_regions(labels, image, slic->getNumberOfSuperpixels());
    return labels;
}

double compactness(const cv::Mat &labels) {
    const spx_label_map map = superpix::label_map(labels);
    superpix::Workspace workspace;
    spx_regularity_scores regularity;
    OK(superpix::regularity({map.labels, map.width, map.height, 1, map.count}, workspace,
                            regularity)
           .status);
    return regularity.compactness;
}

void stands_in_for_slic() {
    using cv::ximgproc::SLIC;
    cv::Mat lab;
    cv::cvtColor(scene(163, 118), lab, cv::COLOR_BGR2Lab);
    for (int step : {5, 10, 23}) {
        const auto theirs = cv::ximgproc::createSuperpixelSLIC(lab, SLIC, step);
        const auto ours = superpix::createSuperpixelSLIC(lab, SLIC, step);
        CHECK(ours->getNumberOfSuperpixels() == theirs->getNumberOfSuperpixels());
        use(theirs, lab);
        use(ours, lab);
    }

    const cv::Mat labels = use(superpix::createSuperpixelSLIC(lab), lab);
    std::vector<cv::Mat> planes;
    cv::split(lab, planes);
    CHECK(same(use(superpix::createSuperpixelSLIC(planes), lab), labels));
    const cv::Mat squarer = use(superpix::createSuperpixelSLIC(lab, SLIC, 10, 200), lab);
    CHECK(compactness(squarer) > compactness(labels));
    for (int depth : {CV_8S, CV_32S, CV_32F}) {
        cv::Mat converted;
        lab.convertTo(converted, depth, 0.5);
        use(superpix::createSuperpixelSLIC(converted), lab);
    }
    CHECK(superpix::createSuperpixelSLIC(scene(3, 1))->getNumberOfSuperpixels() == 1);
}

}  // namespace

int main() {
    takes_colour_as_bgr_on_any_threads();
    reads_regions_of_interest_in_place();
    takes_volumes_and_masks();
    follows_a_video();
    names_what_it_refuses();
    stands_in_for_slic();
}
