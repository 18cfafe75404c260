// Clusters weighted graphs.
#ifndef SUPERPIX_GRAPH_HPP
#define SUPERPIX_GRAPH_HPP

#include "segment.hpp"

namespace superpix {

/// A count converts to the default options for so many clusters.
struct ClusterOptions : spx_cluster_options {
    template <class Integer, detail::if_integer<Integer> = 0>
    ClusterOptions(Integer clusters) {
        spx_cluster_options_init(this, sizeof(spx_cluster_options), detail::count_of(clusters));
    }
};

inline Result cluster(const spx_graph &graph, const ClusterOptions &options, Workspace &workspace,
                      Output<int32_t> labels, Output<float> distances = {}) {
    const Result bytes = detail::call(spx_cluster_workspace_size, &graph, &options);
    if (!bytes) return bytes;
    if (!graph.offsets) return {SPX_STATUS_NULL_POINTER};
    labels.fit(graph.vertices);
    distances.fit(graph.vertices);
    return detail::call(spx_cluster, &graph, &options, workspace.reserve(bytes.amount),
                        bytes.amount, labels.data(), labels.capacity(), distances.data(),
                        distances.capacity());
}

}  // namespace superpix

#endif
