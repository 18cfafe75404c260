// Mistakes that compile give a status or the right result, and allocate nothing for bad sizes.
#include <superpix.hpp>

#include "../c/check.h"
#include "../c/scene.h"

namespace {

constexpr size_t width = 40, height = 30, pixels = width * height;
using Labels = std::vector<int32_t>;
superpix::Workspace workspace;

Labels labels_of(const spx_image &image) {
    Labels labels;
    OK(superpix::segment(image, 12, workspace, labels).status);
    return labels;
}

spx_status status_of(const spx_image &image) {
    Labels labels;
    return superpix::segment(image, 12, workspace, labels).status;
}

template <class T>
void a_pointer_s_type_is_that_of_the_samples() {
    uint8_t bytes[3 * pixels];
    draw_scene(bytes, width, height, 3);
    const std::vector<T> samples(bytes, bytes + 3 * pixels);
    const T *data = samples.data();
    const Labels expected = labels_of(superpix::Image(data, width, height, 1, 3, SPX_FORMAT_RGB));
    for (ptrdiff_t stride : {ptrdiff_t{0}, ptrdiff_t{3 * width * sizeof(T)}})
        CHECK(labels_of(superpix::Image(data, width, height, stride, SPX_FORMAT_RGB)) == expected);
    GIVES(STRIDES, status_of(superpix::Image(data, width, height, 2 * width, SPX_FORMAT_RGB)));
    if (sizeof(T) > 1)
        GIVES(STRIDES, status_of(superpix::Image(data, width, height, 3 * width, SPX_FORMAT_RGB)));
}

void another_type_must_be_a_whole_pixel() {
    std::vector<uint32_t> words(pixels);
    const auto bytes = reinterpret_cast<uint8_t *>(words.data());
    draw_scene(bytes, width, height, 4);
    CHECK(labels_of(superpix::Image(words.data(), width, height, 0, SPX_FORMAT_BGRA)) ==
          labels_of(superpix::Image(bytes, width, height, 0, SPX_FORMAT_BGRA)));
    GIVES(SAMPLE, status_of(superpix::Image(words.data(), width, height, 0, SPX_FORMAT_PLAIN)));
}

// Resizing for any of these would throw or, with exceptions off, abort.
void bad_maps_resize_nothing() {
    const int32_t one[] = {0};
    const spx_view view = superpix::packed_view(reinterpret_cast<const uint8_t *>(one), 1, 1);
    const spx_label_map maps[] = {{one, SIZE_MAX, 1, 1, 1},
                                  {one, 1 << 20, 1 << 20, 1, 1},
                                  {one, 1, 1, 1, SIZE_MAX - 1},
                                  {nullptr, 20000, 20000, 1, 1}};
    for (const spx_label_map &map : maps) {
        superpix::Workspace room;
        Labels labels;
        std::vector<uint32_t> offsets, members;
        std::vector<uint8_t> mask;
        std::vector<float> floats;
        CHECK(!superpix::paint(map, Labels{1}, labels));
        CHECK(!superpix::members(map, offsets, members));
        CHECK(!superpix::boundary_mask(map, SPX_OUTLINE_THIN, mask));
        CHECK(!superpix::snap(map, map, room, labels));
        CHECK(!superpix::mask_missing_depth(map, view, labels));
        CHECK(!superpix::mask_nodata(map, {view, 1, 1, 1, 1}, 0, labels));
        const spx_hierarchy tree = {map.width, map.height, 1, map.labels, nullptr, map.count - 1};
        CHECK(!superpix::hierarchy_cut(tree, 1, room, labels));
        CHECK(!superpix::hierarchy_strength(tree, room, floats));
        CHECK(labels.empty() && offsets.empty() && members.empty() && mask.empty());
        CHECK(floats.empty() && room.size() == 0);
    }
}

void missing_pixels_resize_nothing() {
    superpix::Workspace room;
    Labels labels;
    const superpix::Image image(nullptr, 20000, 20000, 0, SPX_FORMAT_RGB);
    GIVES(NULL_POINTER, superpix::segment(image, 9, room, labels).status);
    const int32_t one[] = {0};
    std::vector<float> pooled;
    const superpix::Features none = {{}, 1, 1, 1, size_t{1} << 26};
    GIVES(NULL_POINTER,
          superpix::pool({one, 1, 1, 1, 1}, none, SPX_POOLING_MAX, room, pooled).status);
    CHECK(labels.empty() && pooled.empty() && room.size() == 0);
}

}  // namespace

int main() {
    a_pointer_s_type_is_that_of_the_samples<uint8_t>();
    a_pointer_s_type_is_that_of_the_samples<uint16_t>();
    a_pointer_s_type_is_that_of_the_samples<float>();
    another_type_must_be_a_whole_pixel();
    bad_maps_resize_nothing();
    missing_pixels_resize_nothing();
}
