// Measures the quality of regions.
#ifndef SUPERPIX_METRICS_HPP
#define SUPERPIX_METRICS_HPP

#include "buffers.hpp"

namespace superpix {

inline Result agreement(const spx_label_map &map, const spx_label_map &truth, size_t tolerance,
                        Workspace &workspace, spx_agreement_scores &result) {
    const Result bytes = detail::size_for(spx_agreement_workspace_size, map, &truth);
    if (!bytes) return bytes;
    return detail::call(spx_agreement, &map, &truth, tolerance, workspace.reserve(bytes.amount),
                        bytes.amount, &result);
}

inline Result regularity(const spx_label_map &map, Workspace &workspace,
                         spx_regularity_scores &result) {
    const Result bytes = detail::size_for(spx_regularity_workspace_size, map);
    if (!bytes) return bytes;
    return detail::call(spx_regularity, &map, workspace.reserve(bytes.amount), bytes.amount,
                        &result);
}

inline Result explained_variation(const spx_label_map &map, const spx_view &values, size_t channels,
                                  Workspace &workspace, double &result) {
    const Result bytes = detail::size_for(spx_explained_variation_workspace_size, map, channels);
    if (!bytes) return bytes;
    return detail::call(spx_explained_variation, &map, &values, channels,
                        workspace.reserve(bytes.amount), bytes.amount, &result);
}

}  // namespace superpix

#endif
