// Describes Mats to the library, and checks that those of one call fit each other.
#ifndef SUPERPIX_OPENCV_MAT_HPP
#define SUPERPIX_OPENCV_MAT_HPP

#include <opencv2/core.hpp>

#include "../../superpix.hpp"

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

inline spx_view samples_of(const cv::Mat &mat) {
    CV_CheckLE(mat.dims, 3, "superpix takes images and volumes");
    return {mat.data,       sample_of(mat), stride(mat, 0),
            stride(mat, 1), stride(mat, 2), static_cast<ptrdiff_t>(mat.elemSize1())};
}

/// `name` says what the Mat is for.
template <class Shaped>
spx_view fitting_view(const char *name, const cv::Mat &mat, const Shaped &shaped, size_t channels) {
    const size_t width = side(mat, 0), height = side(mat, 1), depth = side(mat, 2);
    if (width != shaped.width || height != shaped.height || depth != shaped.depth)
        CV_Error_(cv::Error::StsUnmatchedSizes,
                  ("superpix: the size of %s is %zux%zux%zu, but must be %zux%zux%zu", name, width,
                   height, depth, shaped.width, shaped.height, shaped.depth));
    if (static_cast<size_t>(mat.channels()) != channels)
        CV_Error_(cv::Error::BadNumChannels, ("superpix: %s has %d channels, but must have %zu",
                                              name, mat.channels(), channels));
    return samples_of(mat);
}

inline spx_view depth_view(const cv::Mat &depth_map, const spx_label_map &map) {
    return fitting_view("the depth map", depth_map, map, 1);
}

inline bool is_i420(int32_t format) {
    return format == SPX_FORMAT_I420 || format == SPX_FORMAT_I420_FULL;
}

inline bool has_chroma_planes(int32_t format) {
    return is_i420(format) || format == SPX_FORMAT_NV12 || format == SPX_FORMAT_NV12_FULL ||
           format == SPX_FORMAT_NV21 || format == SPX_FORMAT_NV21_FULL || format == SPX_FORMAT_P010;
}

/// OpenCV keeps the chroma under the luma, in one channel of 3/2 the picture's height.
inline spx_image describe_frame(const cv::Mat &mat, spx_format format) {
    CV_CheckTypeEQ(mat.type(), format == SPX_FORMAT_P010 ? CV_16UC1 : CV_8UC1,
                   "a YUV frame's type");
    CV_Check(mat.size(), mat.dims == 2 && mat.rows % 3 == 0 && mat.cols % 2 == 0,
             "a YUV frame is 3/2 as high as its picture, whose sides are even");
    // With padding, the two rows of chroma in each row of the Mat have no one stride.
    CV_Check(mat.size(), !is_i420(format) || mat.isContinuous(),
             "an I420 frame must be continuous");
    return Image(mat.data, side(mat, 0), side(mat, 1) / 3 * 2, stride(mat, 1), format);
}

inline spx_image describe_pixels(const cv::Mat &mat, spx_format format) {
    spx_image image = Image(mat.data, side(mat, 0), side(mat, 1), side(mat, 2),
                            static_cast<size_t>(mat.channels()), format);
    image.samples = samples_of(mat);
    if (format == SPX_FORMAT_RGB565 && mat.type() == CV_8UC2) {
        image.channels = 1;
        image.samples.sample = SPX_SAMPLE_U16;
    }
    return image;
}

}  // namespace detail

/// The samples of a Mat that goes with an `spx_image` or an `spx_label_map`, such as an edge map or
/// the values of `statistics`. It must have their size, and so many channels.
template <class Shaped>
spx_view view(const cv::Mat &mat, const Shaped &goes_with, size_t channels = 1) {
    return detail::fitting_view("a Mat", mat, goes_with, channels);
}

/// A view has no size to check later, so say what it goes with: `view(mat, image)`.
spx_view view(const cv::Mat &mat) = delete;

/// A Mat of any size, for `pool` and `mask_nodata`.
inline Features features(const cv::Mat &mat) {
    return {detail::samples_of(mat), detail::side(mat, 0), detail::side(mat, 1),
            detail::side(mat, 2), static_cast<size_t>(mat.channels())};
}

/// Describes a Mat in an `spx_format`, as `cv::cvtColor` makes it: NV12, NV21, I420 and P010 as one
/// channel of 3/2 the picture's height, and RGB565, which is OpenCV's BGR565, as CV_8UC2. A `mask`
/// is 0 where a pixel is left out. The Mats must outlive the result.
///
/// `Format` is deduced only so that `{}` means no mask, and never format 0.
template <class Format, std::enable_if_t<std::is_same_v<Format, spx_format>, int> = 0>
spx_image describe(const cv::Mat &mat, Format format, const cv::Mat &mask = cv::Mat(),
                   const cv::Mat &depth_map = cv::Mat()) {
    spx_image image = detail::has_chroma_planes(format) ? detail::describe_frame(mat, format)
                                                        : detail::describe_pixels(mat, format);
    if (!mask.empty()) {
        CV_CheckTypeEQ(mask.type(), CV_8UC1, "superpix takes a mask of bytes");
        image.mask = detail::fitting_view("the mask", mask, image, 1);
    }
    if (!depth_map.empty())
        image.depth_map = detail::fitting_view("the depth map", depth_map, image, 1);
    return image;
}

/// Takes three channels as BGR, four as BGR and one more that counts, and any other number as
/// plain.
inline spx_image describe(const cv::Mat &mat, const cv::Mat &mask = cv::Mat(),
                          const cv::Mat &depth_map = cv::Mat()) {
    const spx_format format = mat.channels() == 3   ? SPX_FORMAT_BGR
                              : mat.channels() == 4 ? SPX_FORMAT_BGR_EXTRA
                                                    : SPX_FORMAT_PLAIN;
    return describe(mat, format, mask, depth_map);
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

}  // namespace superpix

#endif
