// Reads the hierarchy that `segment` records in its `merges`.
#ifndef SUPERPIX_HIERARCHY_HPP
#define SUPERPIX_HIERARCHY_HPP

#include "buffers.hpp"

namespace superpix {

namespace detail {

inline Result workspace_size(const spx_hierarchy &tree) {
    const Result sound = check({tree.labels, tree.width, tree.height, tree.depth, 0});
    return sound ? call(spx_hierarchy_workspace_size, tree.merge_count) : sound;
}

}  // namespace detail

inline Result hierarchy_cut(const spx_hierarchy &hierarchy, size_t count, Workspace &workspace,
                            Output<int32_t> labels) {
    const Result bytes = detail::workspace_size(hierarchy);
    if (!bytes) return bytes;
    labels.fit(detail::pixels(hierarchy));
    return detail::call(spx_hierarchy_cut, &hierarchy, count, workspace.reserve(bytes.amount),
                        bytes.amount, labels.data(), labels.capacity());
}

inline Result hierarchy_cut_at(const spx_hierarchy &hierarchy, double height, Workspace &workspace,
                               Output<int32_t> labels) {
    const Result bytes = detail::workspace_size(hierarchy);
    if (!bytes) return bytes;
    labels.fit(detail::pixels(hierarchy));
    return detail::call(spx_hierarchy_cut_at, &hierarchy, static_cast<float>(height),
                        workspace.reserve(bytes.amount), bytes.amount, labels.data(),
                        labels.capacity());
}

/// Gives the number of nested regions under a pixel. Region `i` has the `ranks` from 0 to `i`.
inline Result hierarchy_nested(const spx_hierarchy &hierarchy, size_t x, size_t y, size_t z,
                               Workspace &workspace, Output<int32_t> ranks,
                               Output<float> heights = {}) {
    const Result bytes = detail::workspace_size(hierarchy);
    if (!bytes) return bytes;
    ranks.fit(detail::pixels(hierarchy));
    heights.fit(hierarchy.merge_count + 1);
    const Result count = detail::call(spx_hierarchy_nested, &hierarchy, x, y, z,
                                      workspace.reserve(bytes.amount), bytes.amount, ranks.data(),
                                      ranks.capacity(), heights.data(), heights.capacity());
    heights.fit(count ? count.amount : 0);
    return count;
}

/// `markers` has `marker_count` elements, one for each pixel: a label, or -1 where there is none.
inline Result hierarchy_spread(const spx_hierarchy &hierarchy, const int32_t *markers,
                               size_t marker_count, Workspace &workspace, Output<int32_t> labels) {
    const Result sound = detail::workspace_size(hierarchy);
    const Result bytes =
        sound ? detail::call(spx_hierarchy_spread_workspace_size, &hierarchy) : sound;
    if (!bytes) return bytes;
    labels.fit(detail::pixels(hierarchy));
    return detail::call(spx_hierarchy_spread, &hierarchy, markers, marker_count,
                        workspace.reserve(bytes.amount), bytes.amount, labels.data(),
                        labels.capacity());
}

inline Result hierarchy_strength(const spx_hierarchy &hierarchy, Workspace &workspace,
                                 Output<float> strengths) {
    const Result bytes = detail::workspace_size(hierarchy);
    if (!bytes) return bytes;
    strengths.fit(detail::pixels(hierarchy));
    return detail::call(spx_hierarchy_strength, &hierarchy, workspace.reserve(bytes.amount),
                        bytes.amount, strengths.data(), strengths.capacity());
}

}  // namespace superpix

#endif
