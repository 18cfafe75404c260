// The calls for an image that comes in chunks.
#include <superpix.hpp>

#include "../c/check.h"
#include "../c/scene.h"

namespace {

constexpr size_t width = 64, height = 48, pixels = width * height;
superpix::Workspace workspace;

void surveys_merge_into_one_scale(const std::vector<uint8_t> &scene) {
    const std::vector<float> faint(scene.begin(), scene.end());
    std::vector<float> bright = faint;
    for (float &value : bright) value *= 1000;
    superpix::Image image(faint.data(), width, height, 0, SPX_FORMAT_PLAIN);
    const superpix::Image other(bright.data(), width, height, 0, SPX_FORMAT_PLAIN);

    superpix::Scale in_turn, merged, part;
    for (const superpix::Image &chunk : {image, other}) {
        OK(superpix::survey(chunk, workspace, in_turn).status);
        part.clear();
        OK(superpix::survey(chunk, workspace, part).status);
        OK(superpix::merge_scales(merged, part).status);
    }
    OK(superpix::merge_scales(merged, {}).status);
    CHECK(merged == in_turn);

    std::vector<int32_t> alone, shared;
    OK(superpix::segment(image, 20, workspace, alone).status);
    superpix::set_scale(image, part);
    OK(superpix::segment(image, 20, workspace, shared).status);
    CHECK(alone != shared);

    superpix::Image bytes(scene.data(), width, height, 0, SPX_FORMAT_PLAIN);
    GIVES(SCALE, superpix::survey(bytes, workspace, merged).status);
    CHECK(merged == in_turn);
    superpix::set_scale(bytes, merged);
    GIVES(SCALE, superpix::segment(bytes, 20, workspace, shared).status);
}

void only_the_chosen_regions_change(const std::vector<uint8_t> &scene) {
    const superpix::Image image(scene.data(), width, height, 0, SPX_FORMAT_PLAIN);
    std::vector<int32_t> bands(pixels);
    for (size_t i = 0; i < pixels; i++) bands[i] = int32_t(i / (pixels / 6));
    std::vector<int32_t> labels = bands;

    GIVES(REGIONS, superpix::resegment(image, 6, workspace, labels, {1, 6}).status);
    GIVES(LENGTH, superpix::resegment(image, 6, workspace, {labels.data(), width}, {1}).status);
    CHECK(labels == bands);
    CHECK(superpix::resegment(image, 6, workspace, labels, {2, 0, 1}).value() == 3);
    check_labels(labels.data(), pixels / 2, 3);
    CHECK(labels != bands);
    CHECK(std::equal(bands.begin() + pixels / 2, bands.end(), labels.begin() + pixels / 2));
}

}  // namespace

int main() {
    std::vector<uint8_t> scene(pixels);
    draw_scene(scene.data(), width, height, 1);
    surveys_merge_into_one_scale(scene);
    only_the_chosen_regions_change(scene);
}
