// Segments the frames of a video.
#ifndef SUPERPIX_VIDEO_HPP
#define SUPERPIX_VIDEO_HPP

#include "segment.hpp"

namespace superpix {

/// What one frame leaves for the next. An empty one starts a sequence.
using VideoState = std::vector<unsigned char>;

inline Result segment_frame(const spx_image &image, const Options &options, Workspace &workspace,
                            VideoState &state, Output<int32_t> labels,
                            Output<uint8_t> renewed = {}) {
    const Result state_size = detail::call(spx_video_state_size, &image, &options);
    if (!state_size) return state_size;
    const Result bytes = detail::size_for(spx_video_workspace_size, image, options);
    if (!bytes) return bytes;
    if (state.empty()) state.resize(state_size.amount);
    labels.fit(detail::pixels(image));
    renewed.fit(most_regions(image, options).amount);
    const Result count =
        detail::call(spx_segment_frame, &image, &options, workspace.reserve(bytes.amount),
                     bytes.amount, state.data(), state.size(), labels.data(), labels.capacity(),
                     renewed.data(), renewed.capacity());
    if (count) renewed.fit(count.amount);
    return count;
}

}  // namespace superpix

#endif
