// Measures the quality of regions.
#ifndef SUPERPIX_METRICS_HPP
#define SUPERPIX_METRICS_HPP

#include "buffers.hpp"

namespace superpix {

inline Result measure_agreement(const spx_label_map &regions, const spx_label_map &truth,
                                size_t tolerance, Workspace &workspace, spx_agreement &result) {
    const Result bytes = detail::call(spx_measure_agreement_workspace_size, &regions, &truth);
    if (!bytes) return bytes;
    return detail::call(spx_measure_agreement, &regions, &truth, tolerance,
                        workspace.reserve(bytes.amount), bytes.amount, &result);
}

inline Result measure_regularity(const spx_label_map &regions, Workspace &workspace,
                                 spx_regularity &result) {
    const Result bytes = detail::call(spx_measure_regularity_workspace_size, &regions);
    if (!bytes) return bytes;
    return detail::call(spx_measure_regularity, &regions, workspace.reserve(bytes.amount),
                        bytes.amount, &result);
}

inline Result measure_explained_variation(const spx_label_map &regions, const spx_view &samples,
                                          size_t channels, Workspace &workspace, double &result) {
    const Result bytes = detail::call(spx_measure_explained_variation_workspace_size, &regions);
    if (!bytes) return bytes;
    return detail::call(spx_measure_explained_variation, &regions, &samples, channels,
                        workspace.reserve(bytes.amount), bytes.amount, &result);
}

}  // namespace superpix

#endif
