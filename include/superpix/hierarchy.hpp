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
