/* Each bad argument of a segmentation gives its own status, and nothing is written. */
#include "guarded.h"

#include <math.h>

enum { WIDTH = 40, HEIGHT = 30, PIXELS = WIDTH * HEIGHT, COUNT = 9, ROOM = 1 << 20 };

static struct call {
    spx_image image;
    spx_options options;
    void *workspace;
    size_t workspace_size;
    int32_t *labels;
    size_t label_capacity;
} good, bad;
static size_t amount;

static spx_status run(const struct call *call) {
    return spx_segment(&call->image, &call->options, call->workspace, call->workspace_size,
                       call->labels, call->label_capacity, &amount);
}

#define REFUSED(status, change)             \
    do {                                    \
        uint32_t cleared = clear_outputs(); \
        bad = good;                         \
        change;                             \
        GIVES(status, run(&bad));           \
        CHECK(hash_outputs() == cleared);   \
    } while (0)

static void null_pointers(void) {
    const spx_image *image = &good.image;
    const spx_options *options = &good.options;
    GIVES(NULL_POINTER, spx_image_init(NULL, sizeof *image, "", 1, 1, 1, SPX_FORMAT_PLAIN));
    GIVES(NULL_POINTER, spx_image_init_array(NULL, sizeof *image, "", 0, 1, 1, 1, 1, 0));
    GIVES(NULL_POINTER, spx_options_init(NULL, sizeof *options, 1));
    GIVES(NULL_POINTER, spx_extras_init(NULL, sizeof(spx_extras)));
    GIVES(NULL_POINTER, spx_ergc_options_init(NULL, sizeof(spx_ergc_options)));
    GIVES(NULL_POINTER, spx_cuts_options_init(NULL, sizeof(spx_cuts_options)));
    GIVES(NULL_POINTER, spx_workspace_size(NULL, options, &amount));
    GIVES(NULL_POINTER, spx_workspace_size(image, NULL, &amount));
    GIVES(NULL_POINTER, spx_workspace_size(image, options, NULL));
    GIVES(NULL_POINTER,
          spx_segment(NULL, options, good.workspace, ROOM, good.labels, PIXELS, NULL));
    GIVES(NULL_POINTER, spx_segment(image, NULL, good.workspace, ROOM, good.labels, PIXELS, NULL));
    REFUSED(NULL_POINTER, bad.image.samples.data = NULL);
    OK(spx_workspace_size(&bad.image, options, &amount));
    REFUSED(NULL_POINTER, bad.workspace = NULL);
    REFUSED(NULL_POINTER, bad.labels = NULL);
    OK(spx_segment(image, options, good.workspace, ROOM, good.labels, PIXELS, NULL));
}

static void zero_and_short_sizes(void) {
    REFUSED(EMPTY_IMAGE, bad.image.width = 0);
    REFUSED(EMPTY_IMAGE, bad.image.height = 0);
    REFUSED(EMPTY_IMAGE, bad.image.depth = 0);
    REFUSED(CHANNELS, bad.image.channels = 0);
    REFUSED(CHANNELS, bad.image.channels = 2);
    REFUSED(COUNT, bad.options.count = 0);
    REFUSED(THREADS, bad.options.threads = 0);
    REFUSED(WORKSPACE_TOO_SMALL, bad.workspace_size = 0);
    REFUSED(OUTPUT_TOO_SMALL, bad.label_capacity = 0);
    REFUSED(OUTPUT_TOO_SMALL, bad.label_capacity = PIXELS - 1);
    CHECK(amount == PIXELS);
}

static void overflowing_sizes(void) {
    const size_t root = (size_t)1 << (4 * sizeof(size_t));
    REFUSED(TOO_LARGE, bad.image.width = SIZE_MAX);
    REFUSED(TOO_LARGE, bad.image.height = SPX_MAX_SIDE + 1);
    REFUSED(TOO_LARGE, bad.image.width = bad.image.height = root);
    REFUSED(TOO_LARGE, bad.image.width = bad.image.height = bad.image.depth = SPX_MAX_SIDE);
    REFUSED(TOO_LARGE, bad.image.channels = SIZE_MAX);
    REFUSED(TOO_LARGE, bad.workspace_size = SIZE_MAX);
    REFUSED(TOO_LARGE, bad.label_capacity = SIZE_MAX / 4 + 1);
    REFUSED(THREADS, bad.options.threads = SIZE_MAX);
    REFUSED(STRIDES, bad.image.samples.y_stride = PTRDIFF_MAX);
    REFUSED(STRIDES, bad.image.samples.y_stride = PTRDIFF_MIN);
    REFUSED(STRIDES, bad.image.samples.x_stride = PTRDIFF_MIN / 2);

    bad = good;
    bad.options.count = SIZE_MAX;
    OK(run(&bad));
    CHECK(amount == PIXELS);
}

/* Up to the limit, a size is refused or holds at least a byte for every 64 pixels: it never wraps.
 */
static void the_largest_images(void) {
    const size_t most = sizeof(size_t) == 4 ? SPX_MAX_PIXELS_32_BIT : SPX_MAX_PIXELS;
    const size_t counts[] = {1, 10000, SPX_MAX_REGIONS}, heights[] = {64, 8192, SPX_MAX_SIDE};
    bad = good;
    for (bad.options.method = 0; bad.options.method <= SPX_METHOD_CUTS; bad.options.method++) {
        for (size_t i = 0; i < 9 * 2; i++) {
            size_t height = heights[i % 3], width = most / height;
            bad.options.count = counts[i / 3 % 3];
            bad.options.threads = i < 9 ? 1 : SPX_MAX_THREADS;
            OK(spx_image_init_array(&bad.image, sizeof bad.image, NULL, SPX_SAMPLE_U8, width,
                                    height, 1, 3, SPX_FORMAT_RGB));
            spx_status status = spx_workspace_size(&bad.image, &bad.options, &amount);
            CHECK(status == SPX_STATUS_OK ? amount >= most / 64 : status == SPX_STATUS_TOO_LARGE);
            bad.image.width++;
            GIVES(TOO_LARGE, spx_workspace_size(&bad.image, &bad.options, &amount));
        }
    }
}

static void unknown_values(void) {
    const int32_t unknown[] = {-1, 99, INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < 4; i++) {
        REFUSED(FORMAT, bad.image.format = unknown[i]);
        REFUSED(SAMPLE, bad.image.samples.sample = unknown[i]);
        REFUSED(METHOD, bad.options.method = unknown[i]);
        REFUSED(OPTION, bad.options.boundaries = unknown[i]);
        REFUSED(OPTION, bad.options.vectors = unknown[i]);
        GIVES(FORMAT, spx_image_init(&bad.image, sizeof bad.image, "", 1, 1, 1, unknown[i]));
        CHECK(strlen(spx_status_message(unknown[i])) > 0);
    }
    REFUSED(COMPACTNESS, bad.options.compactness = NAN);
    REFUSED(COMPACTNESS, bad.options.compactness = 1.5f);
    REFUSED(SPACING, bad.image.spacing[0] = INFINITY);
}

static void overlaps(void) {
    uint8_t *workspace = good.workspace;
    REFUSED(OVERLAP, bad.labels = (int32_t *)(void *)(workspace + ROOM - 4 * PIXELS));
    REFUSED(OVERLAP, bad.image.samples.data = workspace + ROOM - 1);
    REFUSED(OVERLAP, bad.image.samples.data = good.labels);
    REFUSED(OVERLAP,
            bad.image.mask = spx_packed_view(good.labels, SPX_SAMPLE_U8, WIDTH, HEIGHT, 1));
    REFUSED(MISALIGNED, bad.labels = (int32_t *)((uintptr_t)good.labels + 1));

    /* Buffers may touch. */
    bad = good;
    bad.workspace_size = ROOM - 4 * PIXELS;
    bad.labels = (int32_t *)(void *)(workspace + bad.workspace_size);
    OK(run(&bad));
}

/* A program built against an older header has shorter structs, and gets the later defaults. */
static void struct_sizes(void) {
    const size_t image_size = offsetof(spx_image, chroma);
    const size_t options_size = offsetof(spx_options, method);
    OK(run(&good));
    uint32_t expected = hash_outputs();
    clear_outputs();
    void *image = scratch(image_size), *options = scratch(options_size);
    OK(spx_image_init(image, image_size, good.image.samples.data, WIDTH, HEIGHT, 3 * WIDTH,
                      SPX_FORMAT_RGB));
    OK(spx_options_init(options, options_size, COUNT));
    OK(spx_segment(image, options, good.workspace, ROOM, good.labels, PIXELS, NULL));
    CHECK(hash_outputs() == expected);

    REFUSED(STRUCT_SIZE, bad.image.size = 0);
    REFUSED(STRUCT_SIZE, bad.image.size = image_size - 8);
    REFUSED(STRUCT_SIZE, bad.options.size -= 1);
    REFUSED(STRUCT_SIZE, bad.options.size += 8);
    GIVES(STRUCT_SIZE, spx_options_init(options, SIZE_MAX, COUNT));
}

static void messages(void) {
    char *text = scratch(192), *cut = scratch(5);
    for (int32_t status = 0; status <= SPX_STATUS_SEQUENCE; status++) {
        for (int32_t other = -1; other < status; other++)
            CHECK(strcmp(spx_status_message(status), spx_status_message(other)) != 0);
        spx_status_describe(status, SIZE_MAX, text, 192);
        CHECK(strlen(text) < 191);
        spx_status_describe(status, SIZE_MAX, cut, 5);
        CHECK(strlen(cut) == 4 && strncmp(cut, text, 4) == 0);
        spx_status_describe(status, 0, NULL, 0);
    }
    spx_status_describe(SPX_STATUS_TOO_MANY_PIECES, 4321, text, 192);
    CHECK(strstr(text, "4321") != NULL);
}

static void all(void) {
    OK(spx_image_init(&good.image, sizeof good.image, input_scene(WIDTH, HEIGHT, 3), WIDTH, HEIGHT,
                      3 * WIDTH, SPX_FORMAT_RGB));
    OK(spx_options_init(&good.options, sizeof good.options, COUNT));
    good.workspace = scratch(good.workspace_size = ROOM);
    good.labels = output(sizeof(int32_t) * (good.label_capacity = PIXELS));
    null_pointers();
    zero_and_short_sizes();
    overflowing_sizes();
    the_largest_images();
    unknown_values();
    overlaps();
    struct_sizes();
    messages();
}

int main(void) { at_both_ends(all); }
