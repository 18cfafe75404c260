// superpix for OpenCV: `cv::Mat labels = superpix::segment(bgr, 400);`
//
// A Mat is read in place, whatever its strides. A failure raises a cv::Exception.
#ifndef SUPERPIX_OPENCV_HPP
#define SUPERPIX_OPENCV_HPP

#include <opencv2/core.hpp>
#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_XIMGPROC
#include <opencv2/ximgproc/slic.hpp>
#endif

#include "../superpix.hpp"

namespace superpix {

namespace detail {

inline int checked(const Result &result) {
    if (!result) CV_Error(cv::Error::StsBadArg, "superpix: " + result.message());
    return static_cast<int>(result.amount);
}

/// An unknown type is left for the library to refuse.
inline int32_t sample_of(const cv::Mat &mat) {
    switch (mat.depth()) {
        case CV_8U: return SPX_SAMPLE_U8;
        case CV_16U: return SPX_SAMPLE_U16;
        case CV_16S: return SPX_SAMPLE_I16;
        case CV_32F: return SPX_SAMPLE_F32;
        case CV_64F: return SPX_SAMPLE_F64;
        default: return -1;
    }
}

/// Axis 0 is x, which a Mat lists last.
inline size_t side(const cv::Mat &mat, int axis) {
    return axis < mat.dims ? static_cast<size_t>(mat.size[mat.dims - 1 - axis]) : !mat.empty();
}

inline ptrdiff_t stride(const cv::Mat &mat, int axis) {
    return axis < mat.dims ? static_cast<ptrdiff_t>(mat.step[mat.dims - 1 - axis]) : 0;
}

inline void parallel_for(void *, size_t count, spx_task task, void *context) noexcept {
    // Unlike a lambda, which OpenCV wraps in a std::function, this is sure not to allocate.
    struct Body : cv::ParallelLoopBody {
        Body(spx_task run, void *with) : task(run), context(with) {}
        void operator()(const cv::Range &range) const override {
            for (int i = range.start; i < range.end; i++) task(context, static_cast<size_t>(i));
        }
        spx_task task;
        void *context;
    };
    cv::parallel_for_(cv::Range(0, static_cast<int>(count)), Body(task, context));
}

/// Lends OpenCV's threads to options that have none, and gives the labels the image's shape.
inline Output<int32_t> prepare(const spx_image &image, Options &options, cv::Mat &labels) {
    if (!options.parallel_for) {
        options.threads = static_cast<size_t>(std::clamp(cv::getNumThreads(), 1, SPX_MAX_THREADS));
        options.parallel_for = parallel_for;
    }
    checked(workspace_size(image, options));
    const int sides[] = {static_cast<int>(image.depth), static_cast<int>(image.height),
                         static_cast<int>(image.width)};
    const int dims = image.depth > 1 ? 3 : 2;
    const uchar *given = labels.data;
    labels.create(dims, sides + 3 - dims, CV_32SC1);
    CV_Assert(labels.isContinuous());
    if (labels.data != given) prefer_huge_pages(labels.data, labels.total() * sizeof(int32_t));
    return {labels.ptr<int32_t>(), labels.total()};
}

}  // namespace detail

/// The samples of a Mat, for a depth map, an edge map or the values of `statistics`.
inline spx_view view(const cv::Mat &mat) {
    CV_CheckLE(mat.dims, 3, "superpix takes images and volumes");
    return {mat.data,
            detail::sample_of(mat),
            detail::stride(mat, 0),
            detail::stride(mat, 1),
            detail::stride(mat, 2),
            static_cast<ptrdiff_t>(mat.elemSize1())};
}

/// Describes a Mat, which must outlive the result. Three channels are taken as BGR, four as BGRA
/// and any other number as plain; set `format` for anything else. A `mask` is 0 where left out.
inline spx_image describe(const cv::Mat &mat, const cv::Mat &mask = cv::Mat()) {
    const size_t channels = static_cast<size_t>(mat.channels());
    const spx_format format = channels == 3   ? SPX_FORMAT_BGR
                              : channels == 4 ? SPX_FORMAT_BGRA
                                              : SPX_FORMAT_PLAIN;
    spx_image image = Image(mat.data, detail::side(mat, 0), detail::side(mat, 1),
                            detail::side(mat, 2), channels, format);
    image.samples = view(mat);
    if (!mask.empty()) {
        CV_CheckTypeEQ(mask.type(), CV_8UC1, "superpix takes a mask of bytes");
        CV_Assert(mask.size == mat.size);
        image.mask = view(mask);
    }
    return image;
}

/// Describes continuous CV_32SC1 labels, which must outlive the result, for the calls on label
/// maps. The `count` of regions, where it is known, spares a pass over them.
inline spx_label_map label_map(const cv::Mat &labels, int count = 0) {
    CV_CheckTypeEQ(labels.type(), CV_32SC1, "superpix takes 32-bit labels");
    CV_Assert(labels.isContinuous() && labels.dims <= 3);
    const int32_t *data = labels.ptr<int32_t>();
    if (count <= 0) count = detail::checked(count_regions(data, labels.total()));
    return {data, detail::side(labels, 0), detail::side(labels, 1), detail::side(labels, 2),
            static_cast<size_t>(count)};
}

/// Makes `labels` CV_32SC1, and returns the number of regions. For a stream of frames, keep the
/// workspace and the labels. Unless the options name other threads, it runs on OpenCV's.
inline int segment(const spx_image &image, Options options, Workspace &workspace, cv::Mat &labels) {
    const Output<int32_t> output = detail::prepare(image, options, labels);
    return detail::checked(segment(image, options, workspace, output));
}

/// Likewise for the next frame of a video, where a label stays with its surface.
inline int segment_frame(const spx_image &image, Options options, Workspace &workspace,
                         VideoState &state, cv::Mat &labels, Output<uint8_t> renewed = {}) {
    const Output<int32_t> output = detail::prepare(image, options, labels);
    return detail::checked(segment_frame(image, options, workspace, state, output, renewed));
}

/// The CV_32SC1 labels of an image or volume, in its shape: from 0, and -1 where `mask` is 0.
inline cv::Mat segment(cv::InputArray image, const Options &options,
                       cv::InputArray mask = cv::noArray()) {
    const cv::Mat pixels = image.getMat();
    Workspace workspace;
    cv::Mat labels;
    segment(describe(pixels, mask.getMat()), options, workspace, labels);
    return labels.reshape(1, pixels.dims, pixels.size.p);
}

/// CV_8UC1: 255 on the boundaries of the labels, and 0 elsewhere.
inline cv::Mat boundary_mask(const cv::Mat &labels, spx_outline style = SPX_OUTLINE_THIN) {
    cv::Mat mask(labels.dims, labels.size.p, CV_8UC1);
    detail::checked(
        boundary_mask(label_map(labels, SPX_MAX_REGIONS), style, {mask.data, mask.total()}));
    return mask;
}

#ifdef HAVE_OPENCV_XIMGPROC

namespace detail {

class SuperpixelSLIC final : public cv::ximgproc::SuperpixelSLIC {
public:
    SuperpixelSLIC(const spx_image &image, const Options &options) {
        Workspace workspace;
        count_ = segment(image, options, workspace, labels_);
    }

    int getNumberOfSuperpixels() const override { return count_; }

    /// The labels are final from the start.
    void iterate(int) override {}

    void getLabels(cv::OutputArray labels) const override { labels_.copyTo(labels); }

    void getLabelContourMask(cv::OutputArray mask, bool thick_line) const override {
        const spx_outline style = thick_line ? SPX_OUTLINE_OPENCV_THICK : SPX_OUTLINE_OPENCV_THIN;
        boundary_mask(labels_, style).copyTo(mask);
    }

    void enforceLabelConnectivity(int min_element_size) override {
        Workspace workspace;
        count_ = checked(repair(labels_.ptr<int32_t>(), side(labels_, 0), side(labels_, 1), 1, 0,
                                static_cast<size_t>(min_element_size), workspace));
    }

private:
    cv::Mat labels_;
    int count_;
};

}  // namespace detail

/// Stands in for `cv::ximgproc::createSuperpixelSLIC`. As there, `image` is a Mat or a vector of
/// planes, whose colours are not converted. There is a region for each square of side
/// `region_size`. A `ruler` of 10 is the default compactness, and `algorithm` has no effect.
inline cv::Ptr<cv::ximgproc::SuperpixelSLIC> createSuperpixelSLIC(
    cv::InputArray image, [[maybe_unused]] int algorithm = cv::ximgproc::SLICO,
    int region_size = 10, float ruler = 10.0f, spx_method method = SPX_METHOD_FAST) {
    cv::Mat pixels;
    if (image.isMatVector()) cv::merge(image, pixels);
    else pixels = image.getMat();
    CV_CheckEQ(pixels.dims, 2, "SuperpixelSLIC takes an image");
    CV_CheckGT(region_size, 0, "");
    CV_CheckGE(ruler, 0.0f, "");
    if (detail::sample_of(pixels) < 0) pixels.convertTo(pixels, CV_64F);

    const auto steps = [&](int length) {
        return (std::max)(1, cvRound(1.0 * length / region_size));
    };
    Options options(int64_t{steps(pixels.cols)} * steps(pixels.rows), method);
    options.compactness = ruler / (ruler + 30.0f);
    spx_image described = describe(pixels);
    described.format = SPX_FORMAT_PLAIN;
    return cv::makePtr<detail::SuperpixelSLIC>(described, options);
}

#endif

}  // namespace superpix

#endif
