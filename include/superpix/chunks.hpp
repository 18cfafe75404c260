// For images that come in chunks: one scale for all, and segmenting chosen regions again.
#ifndef SUPERPIX_CHUNKS_HPP
#define SUPERPIX_CHUNKS_HPP

#include "segment.hpp"

namespace superpix {

/// What surveys have seen of an image's values. An empty one has seen nothing.
using Scale = std::vector<unsigned char>;

inline Result survey(const spx_image &image, Workspace &workspace, Scale &scale) {
    const Result size = detail::call(spx_scale_size, &image);
    if (!size) return size;
    const Result bytes = detail::call(spx_survey_workspace_size, &image);
    if (!bytes) return bytes;
    if (!image.samples.data) return Result{SPX_STATUS_NULL_POINTER};
    if (scale.empty()) scale.resize(size.amount);
    return detail::call(spx_survey, &image, workspace.reserve(bytes.amount), bytes.amount,
                        scale.data(), scale.size());
}

inline Result merge_scales(Scale &scale, const Scale &other) {
    if (other.empty()) return {};
    if (scale.empty()) scale.resize(other.size());
    return {spx_merge_scales(scale.data(), scale.size(), other.data(), other.size())};
}

/// Makes an image take its scale from a survey, which must outlive it.
inline void set_scale(spx_image &image, const Scale &scale) {
    image.scale = scale.empty() ? nullptr : scale.data();
    image.scale_size = scale.size();
}
void set_scale(spx_image &image, const Scale &&scale) = delete;

/// `labels` is `{pointer, length}` or a vector, with an element for each pixel.
inline Result resegment(const spx_image &image, const Options &options, Workspace &workspace,
                        Output<int32_t> labels, const std::vector<int32_t> &regions) {
    const Result bytes =
        detail::call(spx_resegment_workspace_size, &image, &options, regions.size());
    if (!bytes) return bytes;
    if (!image.samples.data) return Result{SPX_STATUS_NULL_POINTER};
    return detail::call(spx_resegment, &image, &options, workspace.reserve(bytes.amount),
                        bytes.amount, labels.data(), labels.capacity(), regions.data(),
                        regions.size());
}

}  // namespace superpix

#endif
