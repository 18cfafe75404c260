/* The call without structs gives the labels of the call with them, and the same refusals. */
#include "guarded.h"

enum { WIDTH = 40, HEIGHT = 30, PIXELS = WIDTH * HEIGHT, COUNT = 12 };

static void segments(spx_format format, size_t row_bytes, size_t picture_bytes) {
    uint8_t scene[4 * PIXELS];
    draw_scene(scene, WIDTH, HEIGHT, 4);
    const void *pixels = input(scene, picture_bytes);
    int32_t *labels = output(sizeof(int32_t[PIXELS])), expected[PIXELS];
    size_t bytes = spx_segment_packed_workspace_size(WIDTH, HEIGHT, format, COUNT);
    void *workspace = scratch(bytes);
    GIVES(WORKSPACE_TOO_SMALL,
          spx_segment_packed(pixels, WIDTH, HEIGHT, format, COUNT, workspace, bytes - 1, labels));
    OK(spx_segment_packed(pixels, WIDTH, HEIGHT, format, COUNT, workspace, bytes, labels));
    check_labels(labels, PIXELS, COUNT);

    spx_image image;
    spx_options options;
    OK(spx_image_init(&image, sizeof image, pixels, WIDTH, HEIGHT, (ptrdiff_t)row_bytes, format));
    OK(spx_options_init(&options, sizeof options, COUNT));
    OK(spx_segment(&image, &options, workspace, bytes, expected, PIXELS, NULL));
    CHECK(memcmp(labels, expected, sizeof expected) == 0);
}

/* With no workspace, since its size is 0, the status still names the cause. */
static spx_status refusal(size_t width, int32_t format, size_t count) {
    const uint8_t pixels[3 * 4] = {0};
    int32_t labels[4];
    CHECK(spx_segment_packed_workspace_size(width, 2, format, count) == 0);
    return spx_segment_packed(pixels, width, 2, format, count, NULL, 0, labels);
}

static void all(void) {
    segments(SPX_FORMAT_PLAIN, WIDTH, PIXELS);
    segments(SPX_FORMAT_BGR, 3 * WIDTH, 3 * PIXELS);
    segments(SPX_FORMAT_RGB565, 2 * WIDTH, 2 * PIXELS);
    segments(SPX_FORMAT_I420, WIDTH, PIXELS * 3 / 2);
    segments(SPX_FORMAT_P010, 2 * WIDTH, PIXELS * 3);
    GIVES(COUNT, refusal(2, SPX_FORMAT_RGB, 0));
    GIVES(FORMAT, refusal(2, 999, 1));
    GIVES(EMPTY_IMAGE, refusal(0, SPX_FORMAT_RGB, 1));
    GIVES(TOO_LARGE, refusal(SIZE_MAX, SPX_FORMAT_RGB, 1));
}

int main(void) { at_both_ends(all); }
