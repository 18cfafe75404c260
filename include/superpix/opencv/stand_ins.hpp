// Stand-ins for the superpixels of OpenCV's ximgproc: change the factory's namespace, and no more.
#ifndef SUPERPIX_OPENCV_STAND_INS_HPP
#define SUPERPIX_OPENCV_STAND_INS_HPP

#include <opencv2/ximgproc/lsc.hpp>
#include <opencv2/ximgproc/seeds.hpp>
#include <opencv2/ximgproc/slic.hpp>

#include "calls.hpp"

namespace superpix {

namespace detail {

/// Whether three channels are Lab rather than BGR: as Lab they keep to the a and b that sRGB can
/// have, and lie nearer to grey, as most pictures do.
inline bool looks_like_lab(const cv::Mat &pixels) {
    if (pixels.depth() != CV_8U && pixels.depth() != CV_32F && pixels.depth() != CV_64F)
        return false;
    const double neutral = pixels.depth() == CV_8U ? 128 : 0;
    cv::Mat planes[3];
    cv::split(pixels, planes);
    if (!cv::checkRange(planes[1], true, nullptr, neutral - 88, neutral + 100) ||
        !cv::checkRange(planes[2], true, nullptr, neutral - 109, neutral + 96))
        return false;
    const cv::Mat grey(pixels.size(), planes[0].type(), neutral);
    const auto apart = [](const cv::Mat &a, const cv::Mat &b) {
        return cv::norm(a, b, cv::NORM_L1);
    };
    return apart(planes[1], grey) + apart(planes[2], grey) <
           apart(planes[1], planes[0]) + apart(planes[2], planes[0]);
}

/// A copy of the caller's picture, read as OpenCV's superpixels read it: all channels have one
/// scale, so that the caller's weighting holds. Only the model is told that three are colour.
class Picture {
public:
    Picture(cv::InputArray image, int32_t method) {
        if (image.isMatVector()) cv::merge(image, pixels_);
        else image.copyTo(pixels_);
        CV_CheckEQ(pixels_.dims, 2, "OpenCV's superpixels take an image");
        if (sample_of(pixels_) < 0) pixels_.convertTo(pixels_, CV_64F);
        if (method == SPX_METHOD_ACCURATE && pixels_.channels() == 3)
            format_ = looks_like_lab(pixels_) ? SPX_FORMAT_LAB : SPX_FORMAT_BGR;
        else if (pixels_.channels() > 1) share_one_scale();
    }

    cv::Size size() const { return pixels_.size(); }

    spx_image described() const {
        spx_image image = describe(pixels_, format_);
        image.range[1] = widest_;
        return image;
    }

private:
    /// Makes each channel start at 0, so that one range from 0 wastes no levels on an offset.
    void share_one_scale() {
        if (pixels_.depth() == CV_16S) pixels_.convertTo(pixels_, CV_32F);
        std::vector<cv::Mat> planes;
        cv::split(pixels_, planes);
        for (cv::Mat &plane : planes) {
            double lowest, highest;
            cv::minMaxLoc(plane, &lowest, &highest);
            plane -= lowest;
            widest_ = (std::max)(widest_, highest - lowest);
        }
        cv::merge(planes, pixels_);
    }

    cv::Mat pixels_;
    spx_format format_ = SPX_FORMAT_PLAIN;
    /// Of the channels' ranges. 0 leaves the scale to the library.
    double widest_ = 0;
};

/// The regions of a picture. They are found when first read, since until then the caller may still
/// raise their least area.
class LazyRegions {
public:
    LazyRegions(Picture picture, const Options &options)
        : picture_(std::move(picture)), options_(options) {
        count_ = checked(most_regions(picture_.described(), options_));
    }

    int count() const { return count_; }

    const cv::Mat &labels() const {
        const cv::AutoLock lock(mutex_);
        if (labels_.empty()) {
            Workspace workspace;
            cv::Mat found;
            segment(picture_.described(), options_, workspace, found);
            labels_ = found;
        }
        return labels_;
    }

    /// Leaves no region under this percentage of the mean area. Up to 50, the count holds.
    void set_floor(int percent) {
        CV_Check(percent, percent >= 0 && percent <= 100, "min_element_size is a percentage");
        if (percent <= floor_percent_) return;
        const cv::Size size = picture_.size();
        const int64_t mean = size.area() / static_cast<int64_t>(options_.count);
        const int64_t floor =
            (std::min)(mean / 2, (std::max)(int64_t{3}, (mean * percent + 99) / 100));
        if (floor_percent_ < most_percent) {
            options_.min_area = static_cast<ptrdiff_t>(floor);
            labels_.release();
        }
        floor_percent_ = percent;
        if (percent <= most_percent) return;
        labels();
        Workspace workspace;
        count_ = checked(repair(labels_.ptr<int32_t>(), side(labels_, 0), side(labels_, 1), 1,
                                static_cast<size_t>(mean * percent / 100), 0, workspace));
    }

private:
    /// The highest floor that `min_area` allows.
    static constexpr int most_percent = 50;

    Picture picture_;
    Options options_;
    int count_;
    /// At first, the library's default.
    int floor_percent_ = 10;
    mutable cv::Mutex mutex_;
    mutable cv::Mat labels_;
};

/// `Interface` is `SuperpixelSLIC` or `SuperpixelLSC`, which have the same methods.
template <class Interface>
class StandIn final : public Interface {
public:
    StandIn(Picture picture, const Options &options) : regions_(std::move(picture), options) {}

    int getNumberOfSuperpixels() const override { return regions_.count(); }

    /// No method here iterates.
    void iterate(int) override {}

    void getLabels(cv::OutputArray labels) const override { regions_.labels().copyTo(labels); }

    void getLabelContourMask(cv::OutputArray mask, bool thick_line) const override {
        const spx_outline style = thick_line ? SPX_OUTLINE_OPENCV_THICK : SPX_OUTLINE_OPENCV_THIN;
        boundary_mask(regions_.labels(), style).copyTo(mask);
    }

    void enforceLabelConnectivity(int min_element_size) override {
        regions_.set_floor(min_element_size);
    }

private:
    LazyRegions regions_;
};

/// OpenCV's weights of distance run from 0 without end. Its default becomes the library's.
inline float compactness_of(float weight, float usual) {
    CV_CheckGE(weight, 0.0f, "");
    return weight / (weight + 3 * usual);
}

/// Makes a region for each square of side `region_size`.
template <class Interface>
cv::Ptr<Interface> stand_in(cv::InputArray image, int region_size, float compactness,
                            spx_method method) {
    CV_CheckGT(region_size, 0, "");
    Picture picture(image, method);
    const auto steps = [&](int length) {
        return (std::max)(1, cvRound(1.0 * length / region_size));
    };
    Options options(int64_t{steps(picture.size().width)} * steps(picture.size().height), method);
    options.compactness = compactness;
    return cv::makePtr<StandIn<Interface>>(picture, options);
}

/// SEEDS' thick line: 255 where more than one of the eight neighbours has another label.
inline cv::Mat seeds_thick_line(const cv::Mat &labels) {
    const cv::Rect whole({0, 0}, labels.size());
    cv::Mat others = cv::Mat::zeros(labels.size(), CV_8UC1);
    for (const cv::Point step : {cv::Point(1, 0), {-1, 1}, {0, 1}, {1, 1}}) {
        const cv::Rect here = whole & (whole - step), there = here + step;
        if (here.empty()) continue;
        const cv::Mat differs = (labels(here) != labels(there)) & 1;
        others(here) += differs;
        others(there) += differs;
    }
    return others > 1;
}

/// Unlike the others, SEEDS gets its pictures in `iterate`. Until then, its picture is flat.
class SeedsStandIn final : public cv::ximgproc::SuperpixelSEEDS {
public:
    SeedsStandIn(cv::Size size, int channels, const Options &options)
        : size_(size), channels_(channels), options_(options) {
        start(cv::Mat(cv::Mat::zeros(size, CV_8UC1)));
    }

    int getNumberOfSuperpixels() override { return regions_->count(); }

    void iterate(cv::InputArray image, int) override {
        const cv::Mat first = image.isMatVector() ? image.getMat(0) : image.getMat();
        const int channels =
            image.isMatVector() ? static_cast<int>(image.total()) : first.channels();
        CV_CheckEQ(first.size(), size_, "SuperpixelSEEDS was made for another size");
        CV_CheckEQ(channels, channels_, "SuperpixelSEEDS was made for other channels");
        start(image);
    }

    void getLabels(cv::OutputArray labels) override { regions_->labels().copyTo(labels); }

    void getLabelContourMask(cv::OutputArray mask, bool thick_line) override {
        const cv::Mat &labels = regions_->labels();
        (thick_line ? seeds_thick_line(labels) : boundary_mask(labels, SPX_OUTLINE_OPENCV_THIN))
            .copyTo(mask);
    }

private:
    void start(cv::InputArray image) {
        regions_ = std::make_unique<LazyRegions>(Picture(image, options_.method), options_);
    }

    cv::Size size_;
    int channels_;
    Options options_;
    std::unique_ptr<LazyRegions> regions_;
};

}  // namespace detail

/// Stands in for `cv::ximgproc::createSuperpixelSLIC`. As there, `image` is a Mat or a vector of
/// planes, and SLICO ignores the `ruler`. A `ruler` of 10 is the default compactness.
inline cv::Ptr<cv::ximgproc::SuperpixelSLIC> createSuperpixelSLIC(
    cv::InputArray image, int algorithm = cv::ximgproc::SLICO, int region_size = 10,
    float ruler = 10.0f, spx_method method = SPX_METHOD_FAST) {
    const float heeded = algorithm == cv::ximgproc::SLICO ? 10.0f : ruler;
    return detail::stand_in<cv::ximgproc::SuperpixelSLIC>(
        image, region_size, detail::compactness_of(heeded, 10.0f), method);
}

/// Stands in for `cv::ximgproc::createSuperpixelLSC`. A `ratio` of 0.075 is the default
/// compactness.
inline cv::Ptr<cv::ximgproc::SuperpixelLSC> createSuperpixelLSC(
    cv::InputArray image, int region_size = 10, float ratio = 0.075f,
    spx_method method = SPX_METHOD_FAST) {
    return detail::stand_in<cv::ximgproc::SuperpixelLSC>(
        image, region_size, detail::compactness_of(ratio, 0.075f), method);
}

/// Stands in for `cv::ximgproc::createSuperpixelSEEDS`, with exactly `num_superpixels` regions. A
/// `prior` of 2 is the default compactness. The levels, the bins and `double_step` have no effect.
inline cv::Ptr<cv::ximgproc::SuperpixelSEEDS> createSuperpixelSEEDS(
    int image_width, int image_height, int image_channels, int num_superpixels,
    [[maybe_unused]] int num_levels, int prior = 2, [[maybe_unused]] int histogram_bins = 5,
    [[maybe_unused]] bool double_step = false, spx_method method = SPX_METHOD_FAST) {
    Options options(num_superpixels, method);
    options.compactness = detail::compactness_of(static_cast<float>(prior), 2.0f);
    return cv::makePtr<detail::SeedsStandIn>(cv::Size(image_width, image_height), image_channels,
                                             options);
}

}  // namespace superpix

#endif
