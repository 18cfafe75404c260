// Images, options and segmentation.
#ifndef SUPERPIX_SEGMENT_HPP
#define SUPERPIX_SEGMENT_HPP

#include <algorithm>
#include <type_traits>

#include "buffers.hpp"

namespace superpix {

namespace detail {

template <class T>
constexpr bool is_sample = std::is_same_v<T, uint8_t> || std::is_same_v<T, uint16_t> ||
                           std::is_same_v<T, int16_t> || std::is_floating_point_v<T>;

template <class T>
constexpr spx_sample sample_of() {
    if constexpr (std::is_same_v<T, uint8_t>) return SPX_SAMPLE_U8;
    else if constexpr (std::is_same_v<T, uint16_t>) return SPX_SAMPLE_U16;
    else if constexpr (std::is_same_v<T, int16_t>) return SPX_SAMPLE_I16;
    else if constexpr (std::is_same_v<T, float>) return SPX_SAMPLE_F32;
    else {
        static_assert(std::is_same_v<T, double>, "not the type of any spx_sample");
        return SPX_SAMPLE_F64;
    }
}

/// A negative count becomes 0, to be refused, rather than a huge one.
template <class Integer>
size_t count_of(Integer count) {
    return count > 0 ? static_cast<size_t>(count) : 0;
}

template <class T>
using if_integer = std::enable_if_t<std::is_integral_v<T>, int>;

/// Calls a size function on an image. Bad ones stop here, before anything is allocated for them.
template <class Function>
Result size_for(Function function, const spx_image &image, const spx_options &options) {
    const Result bytes = call(function, &image, &options);
    return bytes && !image.samples.data ? Result{SPX_STATUS_NULL_POINTER} : bytes;
}

}  // namespace detail

template <class T>
spx_view packed_view(const T *data, size_t width, size_t height, size_t channels = 1) {
    return spx_packed_view(data, detail::sample_of<T>(), width, height, channels);
}

/// Describes the caller's pixels, which must outlive it. A bad description is refused when used.
struct Image : spx_image {
    /// As `spx_image_init`: `row_stride` is in bytes, and 0 means packed. One that is shorter than
    /// a row gives `SPX_STATUS_STRIDES`.
    Image(const void *data, size_t columns, size_t rows, ptrdiff_t row_stride, spx_format layout)
        : spx_image() {
        spx_image_init(this, sizeof(spx_image), data, columns, rows, row_stride, layout);
        refuse_overlapping_rows();
    }

    /// Likewise, with samples of the pointer's type. A type that is no `spx_sample` must be a byte
    /// or a whole pixel, such as `uint32_t` for RGBA; any other gives `SPX_STATUS_SAMPLE`.
    template <class T, std::enable_if_t<(sizeof(T) > 1), int> = 0>
    Image(const T *data, size_t columns, size_t rows, ptrdiff_t row_stride, spx_format layout)
        : Image(static_cast<const void *>(data), columns, rows, row_stride, layout) {
        if constexpr (detail::is_sample<T>) {
            samples = packed_view(data, columns, rows, channels);
            if (row_stride != 0) samples.y_stride = row_stride;
            refuse_overlapping_rows();
        } else if (samples.x_stride != ptrdiff_t{sizeof(T)}) {
            samples.sample = -1;
        }
    }

    /// As `spx_image_init_array`.
    template <class T>
    Image(const T *data, size_t columns, size_t rows, size_t slices, size_t channel_count,
          spx_format layout)
        : spx_image() {
        spx_image_init_array(this, sizeof(spx_image), data, detail::sample_of<T>(), columns, rows,
                             slices, channel_count, layout);
    }

private:
    void refuse_overlapping_rows() {
        const size_t stride = static_cast<size_t>(samples.y_stride);
        const size_t apart = samples.y_stride < 0 ? 0 - stride : stride;
        if (apart < width * static_cast<size_t>(samples.x_stride)) samples.y_stride = PTRDIFF_MAX;
    }
};

/// Leaves out each pixel whose channels all have this value, which may be NaN, or that has any NaN.
inline void set_nodata(spx_image &image, double nodata) {
    image.nodata = nodata;
    image.has_nodata = 1;
}

/// A count converts to the default options for so many regions.
struct Options : spx_options {
    template <class Integer, detail::if_integer<Integer> = 0>
    Options(Integer regions, spx_method how = SPX_METHOD_FAST) {
        spx_options_init(this, sizeof(spx_options), detail::count_of(regions));
        method = how;
    }

    Options(const spx_options &options) : spx_options(options) {}

    /// Regions of about `side` pixels along each axis, in place of a count.
    static Options with_region_size(double side, spx_method how = SPX_METHOD_FAST) {
        Options options(0, how);
        options.region_size = static_cast<float>(side);
        return options;
    }
};

struct ErgcOptions : spx_ergc_options {
    ErgcOptions() { spx_ergc_options_init(this, sizeof(spx_ergc_options)); }
};

struct CutsOptions : spx_cuts_options {
    CutsOptions() { spx_cuts_options_init(this, sizeof(spx_cuts_options)); }
};

/// Sends the progress of `Options` or `ClusterOptions` to `bool goes_on(float done)`, which must
/// outlive the calls. An exception from it ends the program.
template <class AnyOptions, class Function>
void set_progress(AnyOptions &options, Function &goes_on) {
    options.progress_user = const_cast<void *>(static_cast<const void *>(&goes_on));
    options.progress = [](void *user, float done) noexcept -> int32_t {
        return !(*static_cast<Function *>(user))(done);
    };
}

inline Result workspace_size(const spx_image &image, const Options &options) {
    return detail::call(spx_workspace_size, &image, &options);
}

/// The most regions that a call can make: the count, or what a region size comes to with no mask.
inline Result most_regions(const spx_image &image, const Options &options) {
    return detail::call(spx_most_regions, &image, &options);
}

/// Gives the number of regions. `merges` and `distances` are those of `spx_extras`.
inline Result segment(const spx_image &image, const Options &options, Workspace &workspace,
                      Output<int32_t> labels, Output<spx_merge> merges = {},
                      Output<float> distances = {}) {
    const Result bytes = detail::size_for(spx_workspace_size, image, options);
    if (!bytes) return bytes;
    labels.fit(detail::pixels(image));
    merges.fit(most_regions(image, options).amount);
    distances.fit(detail::pixels(image));
    spx_extras extras;
    spx_extras_init(&extras, sizeof extras);
    extras.merges = merges.data();
    extras.merge_capacity = merges.capacity();
    extras.distances = distances.data();
    extras.distance_capacity = distances.capacity();
    const Result count =
        detail::call(spx_segment_with, &image, &options, workspace.reserve(bytes.amount),
                     bytes.amount, labels.data(), labels.capacity(), &extras);
    merges.fit(count && count.amount > 0 ? count.amount - 1 : 0);
    return count;
}

/// As many regions as the picture needs at a `detail` from 0 to 1, and at most the options' count.
inline Result objects(const spx_image &image, const Options &options, double detail,
                      Workspace &workspace, Output<int32_t> labels) {
    const Result bytes = detail::size_for(spx_objects_workspace_size, image, options);
    if (!bytes) return bytes;
    labels.fit(detail::pixels(image));
    return detail::call(spx_objects, &image, &options, static_cast<float>(detail),
                        workspace.reserve(bytes.amount), bytes.amount, labels.data(),
                        labels.capacity());
}

/// The count in `options` plays no part.
inline Result edge_map(const spx_image &image, const Options &options, Workspace &workspace,
                       spx_edge_layout layout, Output<float> chances) {
    const Result bytes = detail::size_for(spx_edge_map_workspace_size, image, options);
    if (!bytes) return bytes;
    const size_t axes = image.depth > 1 ? 3 : 2;
    chances.fit(detail::pixels(image) * (layout == SPX_EDGE_LAYOUT_PAIRS ? axes : 1));
    return detail::call(spx_edge_map, &image, &options, workspace.reserve(bytes.amount),
                        bytes.amount, layout, chances.data(), chances.capacity());
}

}  // namespace superpix

#endif
