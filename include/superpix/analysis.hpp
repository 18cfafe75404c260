// The calls on any label map.
#ifndef SUPERPIX_ANALYSIS_HPP
#define SUPERPIX_ANALYSIS_HPP

#include <type_traits>

#include "buffers.hpp"

namespace superpix {

inline Result count_regions(const int32_t *labels, size_t length) {
    return detail::call(spx_count_regions, labels, length);
}

struct Statistics {
    std::vector<spx_region> regions;
    std::vector<double> means, variances, minima, maxima;
};

/// Without `values`, there are only the `regions`.
inline Result statistics(const spx_label_map &map, Workspace &workspace, Statistics &result,
                         const spx_view *values = nullptr, size_t channels = 0) {
    const Result bytes = detail::size_for(spx_statistics_workspace_size, map, channels);
    if (!bytes) return bytes;
    result.regions.resize(map.count);
    for (auto *table : {&result.means, &result.variances, &result.minima, &result.maxima})
        table->resize(map.count * channels);
    if (!values)
        return detail::call(spx_statistics, &map, values, channels, workspace.reserve(bytes.amount),
                            bytes.amount, result.regions.data(), map.count, nullptr, nullptr,
                            size_t{0});
    return detail::call(spx_statistics_with, &map, values, channels,
                        workspace.reserve(bytes.amount), bytes.amount, result.regions.data(),
                        map.count, result.means.data(), result.variances.data(),
                        result.minima.data(), result.maxima.data(), result.means.size());
}

/// A feature map that covers the same picture as a label map, at any resolution.
struct Features {
    spx_view view;
    size_t width, height, depth, channels;
};

/// `masked` gets the labels, with -1 where the `values` are missing. Gives the pixels that are
/// left.
inline Result mask_nodata(const spx_label_map &map, const Features &values, double nodata,
                          Output<int32_t> masked) {
    if (const Result sound = detail::check(map); !sound) return sound;
    masked.fit(detail::pixels(map));
    return detail::call(spx_mask_nodata, &map, &values.view, values.width, values.height,
                        values.depth, values.channels, nodata, masked.data(), masked.capacity());
}

/// Likewise for a depth map of the labels' shape.
inline Result mask_missing_depth(const spx_label_map &map, const spx_view &depth_map,
                                 Output<int32_t> masked) {
    if (const Result sound = detail::check(map); !sound) return sound;
    masked.fit(detail::pixels(map));
    return detail::call(spx_mask_missing_depth, &map, &depth_map, masked.data(), masked.capacity());
}

inline Result planes(const spx_label_map &map, const spx_view &depth_map,
                     const spx_intrinsics &camera, Workspace &workspace, Output<spx_plane> fitted) {
    const Result bytes = detail::size_for(spx_planes_workspace_size, map);
    if (!bytes) return bytes;
    fitted.fit(map.count);
    return detail::call(spx_planes, &map, &depth_map, &camera, workspace.reserve(bytes.amount),
                        bytes.amount, fitted.data(), fitted.capacity());
}

/// `pooled` gets the channels of one region after another.
inline Result pool(const spx_label_map &map, const Features &features, spx_pooling pooling,
                   Workspace &workspace, Output<float> pooled) {
    const Result bytes = detail::size_for(spx_pool_workspace_size, map, features.channels);
    if (!bytes) return bytes;
    const auto run = [&](void *room, size_t size) {
        return detail::call(spx_pool, &map, &features.view, features.width, features.height,
                            features.depth, features.channels, pooling, room, size, pooled.data(),
                            pooled.capacity());
    };
    // Channels have no limit, so the features are checked before memory is taken for them.
    if (bytes.amount > workspace.size())
        if (const Result dry = run(nullptr, 0); dry.status != SPX_STATUS_WORKSPACE_TOO_SMALL)
            return dry;
    pooled.fit(map.count * features.channels);
    return run(workspace.reserve(bytes.amount), bytes.amount);
}

/// `values` is any contiguous container with an element for each region.
template <class Values>
Result paint(const spx_label_map &map, const Values &values,
             Output<typename Values::value_type> painted) {
    // Values are copied as bytes. `cv::Vec3b` allows that, though it is not trivially copyable.
    static_assert(std::is_trivially_destructible_v<typename Values::value_type>);
    constexpr size_t size = sizeof(typename Values::value_type);
    if (const Result sound = detail::check(map); !sound) return sound;
    painted.fit(detail::pixels(map));
    return detail::call(spx_paint, &map, values.data(), values.size() * size, size, painted.data(),
                        painted.capacity() * size);
}

inline Result majority(const spx_label_map &map, const spx_label_map &classes, Workspace &workspace,
                       Output<int32_t> winners) {
    const Result bytes = detail::size_for(spx_majority_workspace_size, map, &classes);
    if (!bytes) return bytes;
    winners.fit(map.count);
    return detail::call(spx_majority, &map, &classes, workspace.reserve(bytes.amount), bytes.amount,
                        winners.data(), winners.capacity());
}

inline Result snap(const spx_label_map &map, const spx_label_map &classes, Workspace &workspace,
                   Output<int32_t> snapped) {
    const Result bytes = detail::size_for(spx_majority_workspace_size, map, &classes);
    if (!bytes) return bytes;
    snapped.fit(detail::pixels(map));
    return detail::call(spx_snap, &map, &classes, workspace.reserve(bytes.amount), bytes.amount,
                        snapped.data(), snapped.capacity());
}

/// The arrays of `spx_adjacency_arrays`.
struct Adjacency {
    std::vector<uint32_t> offsets, neighbours, lengths;
    std::vector<float> contrasts, affinities;

    void resize(size_t entries) {
        neighbours.resize(entries);
        lengths.resize(entries);
        contrasts.resize(entries);
        affinities.resize(entries);
    }

    spx_adjacency_arrays arrays() {
        return {offsets.data(),   offsets.size(),    neighbours.data(), lengths.data(),
                contrasts.data(), affinities.data(), neighbours.size()};
    }
};

/// Gives the number of entries, and grows the arrays to hold them.
inline Result adjacency(const spx_label_map &map, Workspace &workspace, Adjacency &result,
                        const spx_view *values = nullptr, size_t channels = 0,
                        const spx_view *edge_map = nullptr) {
    const auto fill = [&](size_t capacity) {
        const Result bytes = detail::size_for(spx_adjacency_workspace_size, map, capacity);
        if (!bytes) return bytes;
        result.offsets.resize(map.count + 1);
        result.resize(capacity);
        const spx_adjacency_arrays arrays = result.arrays();
        return detail::call(spx_adjacency, &map, values, channels, edge_map,
                            workspace.reserve(bytes.amount), bytes.amount, &arrays);
    };
    Result entries = fill((map.depth > 1 ? 18 : 6) * map.count);
    if (entries.status == SPX_STATUS_OUTPUT_TOO_SMALL) entries = fill(entries.amount);
    if (entries) result.resize(entries.amount);
    return entries;
}

inline Result members(const spx_label_map &map, Output<uint32_t> offsets, Output<uint32_t> pixels) {
    if (const Result sound = detail::check(map); !sound) return sound;
    offsets.fit(map.count + 1);
    pixels.fit(detail::pixels(map));
    const Result valid = detail::call(spx_members, &map, offsets.data(), offsets.capacity(),
                                      pixels.data(), pixels.capacity());
    if (valid) pixels.fit(valid.amount);
    return valid;
}

inline Result boundary_mask(const spx_label_map &map, spx_outline style, Output<uint8_t> mask) {
    if (const Result sound = detail::check(map); !sound) return sound;
    mask.fit(detail::pixels(map));
    return detail::call(spx_boundary_mask, &map, style, mask.data(), mask.capacity());
}

/// `colour` is one pixel, such as a `std::array<uint8_t, 3>`. The sizes are in bytes.
template <class Pixel>
Result overlay(const spx_label_map &map, spx_outline style, const Pixel &colour,
               Workspace &workspace, void *picture, size_t picture_size, size_t row_stride) {
    const Result bytes = detail::size_for(spx_overlay_workspace_size, map);
    if (!bytes) return bytes;
    return detail::call(spx_overlay, &map, style, &colour, sizeof colour,
                        workspace.reserve(bytes.amount), bytes.amount, picture, picture_size,
                        row_stride);
}

/// Gives the exact number of rings, and sets that of the points, for outputs that cannot grow.
inline Result polygon_sizes(const spx_label_map &map, Workspace &workspace, size_t &point_count) {
    const Result bytes = detail::size_for(spx_polygons_workspace_size, map);
    if (!bytes) return bytes;
    return detail::call(spx_polygon_sizes, &map, workspace.reserve(bytes.amount), bytes.amount,
                        &point_count);
}

inline Result polygons(const spx_label_map &map, Workspace &workspace, Output<spx_ring> rings,
                       Output<spx_point> points) {
    const Result bytes = detail::size_for(spx_polygons_workspace_size, map);
    if (!bytes) return bytes;
    size_t most_points = 0;
    const Result most_rings = detail::call(spx_polygon_max_sizes, &map, &most_points);
    if (!most_rings) return most_rings;
    rings.fit(most_rings.amount);
    points.fit(most_points);
    const Result ring_count =
        detail::call(spx_polygons, &map, workspace.reserve(bytes.amount), bytes.amount,
                     rings.data(), rings.capacity(), points.data(), points.capacity());
    if (!ring_count) return ring_count;
    size_t point_count = 0;
    for (size_t ring = 0; ring < ring_count.amount; ring++)
        point_count += rings.data()[ring].length;
    rings.fit(ring_count.amount);
    points.fit(point_count);
    return ring_count;
}

inline Result repair(int32_t *labels, size_t width, size_t height, size_t depth, size_t min_area,
                     size_t min_percent, Workspace &workspace) {
    const Result bytes = detail::call(spx_repair_workspace_size, width, height, depth);
    if (!bytes) return bytes;
    if (!labels) return {SPX_STATUS_NULL_POINTER};
    return detail::call(spx_repair, labels, width, height, depth, min_area, min_percent,
                        workspace.reserve(bytes.amount), bytes.amount);
}

}  // namespace superpix

#endif
