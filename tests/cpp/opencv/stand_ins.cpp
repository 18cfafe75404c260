// The stand-ins for ximgproc's superpixels, beside the real ones.
#include "mats.hpp"

namespace {

using cv::ximgproc::SLIC;

template <class Superpixels>
cv::Mat labels_of(const cv::Ptr<Superpixels> &superpixels) {
    cv::Mat labels;
    superpixels->getLabels(labels);
    return labels;
}

// What a program does with either factory's object. Returns the labels.
template <class Superpixels>
cv::Mat use(const cv::Ptr<Superpixels> &slic, const cv::Mat &image) {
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

void only_slico_ignores_the_ruler() {
    const cv::Mat image = scene(90, 70);
    for (int algorithm : {SLIC, cv::ximgproc::SLICO, cv::ximgproc::MSLIC}) {
        const auto with = [&](float ruler) {
            return labels_of(superpix::createSuperpixelSLIC(image, algorithm, 10, ruler));
        };
        CHECK(same(with(10), with(200)) == (algorithm == cv::ximgproc::SLICO));
    }
    CHECK(raises("region_size", [&] { superpix::createSuperpixelSLIC(image, SLIC, 0); }));
}

// Each channel has a step, and two regions can follow only the stronger.
void a_caller_s_weighting_holds() {
    for (int strong : {0, 1}) {
        std::vector<cv::Mat> planes = {cv::Mat_<float>(60, 60, 5000.0f),
                                       cv::Mat_<float>(60, 60, 0.0f)};
        planes[0].colRange(0, 25) += strong == 0 ? 100 : 2;
        planes[1].rowRange(0, 25) += strong == 1 ? 100 : 2;
        const auto seeds = superpix::createSuperpixelSEEDS(60, 60, 2, 2, 4);
        seeds->iterate(planes);
        const cv::Mat labels = labels_of(seeds);
        CHECK(same(labels == labels.at<int>(0, 0),
                   planes[size_t(strong)] == planes[size_t(strong)].at<float>(0, 0)));
    }
}

void accurate_gets_colour() {
    cv::Mat bgr = scene(160, 120), lab;
    cv::cvtColor(bgr, lab, cv::COLOR_BGR2Lab);
    for (const auto &[image, format] : {std::pair(bgr, SPX_FORMAT_BGR), {lab, SPX_FORMAT_LAB}}) {
        cv::Mat expected;
        superpix::Workspace workspace;
        superpix::segment(superpix::describe(image, format), {48, SPX_METHOD_ACCURATE}, workspace,
                          expected);
        CHECK(same(
            labels_of(superpix::createSuperpixelSLIC(image, SLIC, 20, 10, SPX_METHOD_ACCURATE)),
            expected));
    }
}

void the_count_holds_up_to_half_the_mean() {
    cv::Mat image = scene(240, 160);
    const auto slic = superpix::createSuperpixelSLIC(image);
    image = cv::Scalar();  // It has a copy, as OpenCV's has.
    for (int percent : {25, 50, 80}) {
        slic->enforceLabelConnectivity(percent);
        const cv::Mat labels = labels_of(slic);
        check_regions(labels, image, slic->getNumberOfSuperpixels());
        CHECK((slic->getNumberOfSuperpixels() == 384) == (percent <= 50));
        for (int label = 0; label < slic->getNumberOfSuperpixels(); label++)
            CHECK(cv::countNonZero(labels == label) >= percent);
    }
    CHECK(raises("percentage", [&] { slic->enforceLabelConnectivity(101); }));
}

void stands_in_for_lsc() {
    const cv::Mat image = scene(160, 120);
    use(cv::ximgproc::createSuperpixelLSC(image, 20), image);
    const cv::Mat labels = use(superpix::createSuperpixelLSC(image, 20), image);
    CHECK(same(labels, use(superpix::createSuperpixelSLIC(image, SLIC, 20), image)));
    CHECK(compactness(use(superpix::createSuperpixelLSC(image, 20, 2), image)) >
          compactness(labels));
}

void stands_in_for_seeds() {
    const cv::Mat image = scene(160, 120);
    const auto ours = superpix::createSuperpixelSEEDS(160, 120, 3, 48, 3);
    check_regions(labels_of(ours), image, 48);
    for (const auto &seeds : {ours, cv::ximgproc::createSuperpixelSEEDS(160, 120, 3, 48, 3)}) {
        cv::Mat mask;
        seeds->iterate(image);
        seeds->getLabelContourMask(mask);
        CHECK(same(mask, superpix::boundary_mask(labels_of(seeds), SPX_OUTLINE_OPENCV_THIN)));
        seeds->getLabelContourMask(mask, true);
        CHECK(same(mask, superpix::detail::seeds_thick_line(labels_of(seeds))));
    }
    CHECK(same(labels_of(ours), labels_of(superpix::createSuperpixelSLIC(image, SLIC, 20))));
    CHECK(raises("another size", [&] { ours->iterate(scene(10, 10)); }));
    CHECK(raises("other channels", [&] { ours->iterate(scene(160, 120, 1)); }));
}

}  // namespace

int main() {
    stands_in_for_slic();
    only_slico_ignores_the_ruler();
    a_caller_s_weighting_holds();
    accurate_gets_colour();
    the_count_holds_up_to_half_the_mean();
    stands_in_for_lsc();
    stands_in_for_seeds();
}
