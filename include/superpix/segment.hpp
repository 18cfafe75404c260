// Images, options and segmentation.
#ifndef SUPERPIX_SEGMENT_HPP
#define SUPERPIX_SEGMENT_HPP

#include <algorithm>
#include <type_traits>

#include "buffers.hpp"

namespace superpix {

namespace detail {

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

}  // namespace detail

template <class T>
spx_view packed_view(const T *data, size_t width, size_t height, size_t channels = 1) {
    return spx_packed_view(data, detail::sample_of<T>(), width, height, channels);
}

/// Describes the caller's pixels, which must outlive it. A bad description is refused when used.
struct Image : spx_image {
    /// As `spx_image_init`.
    Image(const void *data, size_t columns, size_t rows, ptrdiff_t row_stride, spx_format layout)
        : spx_image() {
        spx_image_init(this, sizeof(spx_image), data, columns, rows, row_stride, layout);
    }

    /// As `spx_image_init_array`.
    template <class T>
    Image(const T *data, size_t columns, size_t rows, size_t slices, size_t channel_count,
          spx_format layout)
        : spx_image() {
        spx_image_init_array(this, sizeof(spx_image), data, detail::sample_of<T>(), columns, rows,
                             slices, channel_count, layout);
    }
};

/// A count converts to the default options for so many regions.
struct Options : spx_options {
    template <class Integer, detail::if_integer<Integer> = 0>
    Options(Integer regions, spx_method how = SPX_METHOD_FAST) {
        spx_options_init(this, sizeof(spx_options), detail::count_of(regions));
        method = how;
    }

    Options(const spx_options &options) : spx_options(options) {}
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

/// Gives the number of regions. `merges` and `distances` are those of `spx_extras`.
inline Result segment(const spx_image &image, const Options &options, Workspace &workspace,
                      Output<int32_t> labels, Output<spx_merge> merges = {},
                      Output<float> distances = {}) {
    const Result bytes = workspace_size(image, options);
    if (!bytes) return bytes;
    labels.fit(detail::pixels(image));
    merges.fit((std::min)(options.count, detail::pixels(image)));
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

/// The count in `options` plays no part.
inline Result edge_map(const spx_image &image, const Options &options, Workspace &workspace,
                       spx_edge_layout layout, Output<float> chances) {
    const Result bytes = detail::call(spx_edge_map_workspace_size, &image, &options);
    if (!bytes) return bytes;
    const size_t axes = image.depth > 1 ? 3 : 2;
    chances.fit(detail::pixels(image) * (layout == SPX_EDGE_LAYOUT_PAIRS ? axes : 1));
    return detail::call(spx_edge_map, &image, &options, workspace.reserve(bytes.amount),
                        bytes.amount, layout, chances.data(), chances.capacity());
}

}  // namespace superpix

#endif
