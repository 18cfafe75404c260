// The calls that take and give Mats.
#ifndef SUPERPIX_OPENCV_CALLS_HPP
#define SUPERPIX_OPENCV_CALLS_HPP

#include "mat.hpp"

namespace superpix {

namespace detail {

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
                       cv::InputArray mask = cv::noArray(),
                       cv::InputArray depth_map = cv::noArray()) {
    const cv::Mat pixels = image.getMat();
    Workspace workspace;
    cv::Mat labels;
    segment(describe(pixels, mask.getMat(), depth_map.getMat()), options, workspace, labels);
    return labels.reshape(1, pixels.dims, pixels.size.p);
}

/// Likewise, with as many regions as the picture needs at a `detail` from 0 to 1, and at most the
/// options' count.
inline cv::Mat objects(cv::InputArray image, double detail = 0.5,
                       Options options = {SPX_DEFAULT_MOST_OBJECTS, SPX_METHOD_ACCURATE},
                       cv::InputArray mask = cv::noArray(),
                       cv::InputArray depth_map = cv::noArray()) {
    const cv::Mat pixels = image.getMat();
    const auto described = describe(pixels, mask.getMat(), depth_map.getMat());
    Workspace workspace;
    cv::Mat labels;
    const Output<int32_t> output = detail::prepare(described, options, labels);
    detail::checked(objects(described, options, detail, workspace, output));
    return labels.reshape(1, pixels.dims, pixels.size.p);
}

/// CV_8UC1: 255 on the boundaries of the labels, and 0 elsewhere.
inline cv::Mat boundary_mask(const cv::Mat &labels, spx_outline style = SPX_OUTLINE_THIN) {
    cv::Mat mask(labels.dims, labels.size.p, CV_8UC1);
    detail::checked(
        boundary_mask(label_map(labels, SPX_MAX_REGIONS), style, {mask.data, mask.total()}));
    return mask;
}

/// The labels, with -1 where all channels of the `values` are `nodata`, or any is NaN. The values
/// cover the same picture at any resolution.
inline cv::Mat mask_nodata(const cv::Mat &labels, const cv::Mat &values, double nodata) {
    cv::Mat masked(labels.dims, labels.size.p, CV_32SC1);
    detail::checked(mask_nodata(label_map(labels, SPX_MAX_REGIONS), features(values), nodata,
                                {masked.ptr<int32_t>(), masked.total()}));
    return masked;
}

/// The labels, with -1 where the depth map has no reading.
inline cv::Mat mask_missing_depth(const cv::Mat &labels, const cv::Mat &depth_map) {
    const spx_label_map map = label_map(labels, SPX_MAX_REGIONS);
    cv::Mat masked(labels.dims, labels.size.p, CV_32SC1);
    detail::checked(mask_missing_depth(map, detail::depth_view(depth_map, map),
                                       {masked.ptr<int32_t>(), masked.total()}));
    return masked;
}

/// Each region's 3-D centroid, normal, plane error and number of readings.
inline std::vector<spx_plane> planes(const cv::Mat &labels, const cv::Mat &depth_map,
                                     const spx_intrinsics &camera) {
    const spx_label_map map = label_map(labels);
    Workspace workspace;
    std::vector<spx_plane> fitted;
    detail::checked(planes(map, detail::depth_view(depth_map, map), camera, workspace, fitted));
    return fitted;
}

/// Those of a camera matrix, such as `cv::calibrateCamera` gives.
inline spx_intrinsics intrinsics(const cv::Matx33d &matrix) {
    CV_CheckEQ(matrix(0, 1), 0.0, "superpix takes a camera with no skew");
    return {matrix(0, 0), matrix(1, 1), matrix(0, 2), matrix(1, 2)};
}

}  // namespace superpix

#endif
