/* A program built from the header of 0.1.0 runs against this library, with each struct that grows.
 */
#include <string.h>

#include "../c/check.h"
#include "../c/scene.h"

#ifdef SPX_VERSION_MAJOR
#error "this must be built with the released header"
#endif

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, COUNT = 12, GUARD = 0xA5 };

static uint8_t pixels[3 * PIXELS], workspace[1 << 23];
static int32_t labels[PIXELS];

/* Each struct is followed by bytes that would be bad values in any later field. */
#define GUARDED(type, name) \
    struct {                \
        type value;         \
        uint8_t after[256]; \
    } name;                 \
    memset(&name, GUARD, sizeof name)
#define INTACT(name) \
    for (size_t i = 0; i < sizeof name.after; i++) CHECK(name.after[i] == GUARD)

static void segments(void) {
    static float distances[PIXELS];
    spx_merge merges[COUNT - 1];
    GUARDED(spx_image, image);
    GUARDED(spx_options, options);
    GUARDED(spx_extras, extras);
    GUARDED(spx_ergc_options, ergc);
    GUARDED(spx_cuts_options, cuts);
    draw_scene(pixels, WIDTH, HEIGHT, 3);
    OK(spx_image_init(&image.value, sizeof image.value, pixels, WIDTH, HEIGHT, 3 * WIDTH,
                      SPX_FORMAT_RGB));
    OK(spx_options_init(&options.value, sizeof options.value, COUNT));
    OK(spx_extras_init(&extras.value, sizeof extras.value));
    OK(spx_ergc_options_init(&ergc.value, sizeof ergc.value));
    OK(spx_cuts_options_init(&cuts.value, sizeof cuts.value));
    extras.value.merges = merges;
    extras.value.merge_capacity = COUNT - 1;
    extras.value.distance_capacity = PIXELS;
    for (int32_t method = SPX_METHOD_FAST; method <= SPX_METHOD_CUTS; method++) {
        size_t count = 0;
        options.value.method = method;
        options.value.ergc = method == SPX_METHOD_ERGC ? &ergc.value : NULL;
        options.value.cuts = method == SPX_METHOD_CUTS ? &cuts.value : NULL;
        extras.value.distances = method == SPX_METHOD_ERGC ? distances : NULL;
        OK(spx_segment_with(&image.value, &options.value, workspace, sizeof workspace, labels,
                            PIXELS, &extras.value, &count));
        CHECK(count == COUNT && merges[COUNT - 2].height == 1);
        check_labels(labels, PIXELS, COUNT);
    }
    INTACT(image);
    INTACT(options);
    INTACT(extras);
    INTACT(ergc);
    INTACT(cuts);
}

static void clusters(void) {
    const uint32_t offsets[] = {0, 1, 2, 3, 3}, neighbours[] = {1, 2, 3};
    const spx_graph path = {4, 3, 0, offsets, neighbours, NULL, NULL};
    size_t count = 0;
    GUARDED(spx_cluster_options, options);
    OK(spx_cluster_options_init(&options.value, sizeof options.value, 2));
    OK(spx_cluster(&path, &options.value, workspace, sizeof workspace, labels, 4, NULL, 0, &count));
    check_labels(labels, 4, count);
    CHECK(count == 2);
    INTACT(options);
}

int main(void) {
    segments();
    clusters();
    return 0;
}
