/* Every method and kind of input stays inside its buffers, whatever the workspace is like. */
#include "guarded.h"

static spx_image image;
static spx_options options;

/* Segments `image` with `options`, and returns a copy of the labels. */
static const int32_t *segment(void) {
    size_t bytes, pixels = image.width * image.height * image.depth;
    int32_t *labels = output(pixels * sizeof *labels);
    OK(spx_workspace_size(&image, &options, &bytes));
    TRY_WORKSPACES(bytes, spx_segment(&image, &options, workspace, size, labels, pixels, &amount));
    if (image.mask.data == NULL)
        check_labels(labels, pixels, options.count < pixels ? options.count : pixels);
    return input(labels, pixels * sizeof *labels);
}

static void describe(int width, int height, int depth, int channels, int32_t format) {
    free_buffers(0);
    OK(spx_image_init_array(&image, sizeof image, input_scene(width, height * depth, channels),
                            SPX_SAMPLE_U8, (size_t)width, (size_t)height, (size_t)depth,
                            (size_t)channels, format));
}

static void shapes(void) {
    const int sides[][2] = {{1, 1}, {1, 67}, {67, 1}, {2, 3}, {15, 17}, {64, 9}, {65, 33}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        describe(sides[i][0], sides[i][1], 1, 3, SPX_FORMAT_RGB);
        segment();
    }
    describe(33, 21, 1, 7, SPX_FORMAT_PLAIN);
    segment();
    if (options.method == SPX_METHOD_CUTS) return;
    describe(13, 11, 9, 1, SPX_FORMAT_PLAIN);
    segment();
}

static void vector_levels(void) {
    describe(131, 47, 1, 3, SPX_FORMAT_BGR);
    const int32_t *best = segment();
    for (options.vectors = SPX_VECTORS_BASELINE; options.vectors > 0; options.vectors--)
        CHECK(memcmp(segment(), best, sizeof(int32_t[131 * 47])) == 0);
}

static void formats(void) {
    enum { WIDTH = 70, HEIGHT = 18 };
    const int pixel_bytes[] = {1, 3, 3, 4, 4, 4, 4, 3, 2, 1, 1, 1, 2, 2};
    for (int32_t format = 0; format <= SPX_FORMAT_UYVY; format++) {
        int planar = format >= SPX_FORMAT_NV12 && format <= SPX_FORMAT_I420;
        free_buffers(0);
        const void *data =
            input_scene(WIDTH, planar ? HEIGHT * 3 / 2 : HEIGHT, pixel_bytes[format]);
        OK(spx_image_init(&image, sizeof image, data, WIDTH, HEIGHT, WIDTH * pixel_bytes[format],
                          format));
        segment();
    }
}

static void unaligned_floats_upside_down(void) {
    enum { WIDTH = 37, HEIGHT = 20, ROW = 4 * WIDTH };
    describe(WIDTH, HEIGHT, 1, 1, SPX_FORMAT_PLAIN);
    float upright[HEIGHT][WIDTH];
    uint8_t flipped[1 + HEIGHT * ROW] = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            upright[y][x] = ((const uint8_t *)image.samples.data)[y * WIDTH + x];
        memcpy(flipped + 1 + (HEIGHT - 1 - y) * ROW, upright[y], ROW);
    }
    image.samples =
        spx_packed_view(input(upright, sizeof upright), SPX_SAMPLE_F32, WIDTH, HEIGHT, 1);
    const int32_t *expected = segment();
    image.samples.data = (const uint8_t *)input(flipped, sizeof flipped) + sizeof flipped - ROW;
    image.samples.y_stride = -ROW;
    CHECK(memcmp(segment(), expected, sizeof(int32_t[WIDTH * HEIGHT])) == 0);
}

static void side_inputs(void) {
    enum { WIDTH = 45, HEIGHT = 31, PIXELS = WIDTH * HEIGHT };
    describe(WIDTH, HEIGHT, 1, 3, SPX_FORMAT_RGB);
    uint8_t mask[PIXELS];
    for (int i = 0; i < PIXELS; i++) mask[i] = i % WIDTH != 20;
    image.mask = spx_packed_view(input(mask, PIXELS), SPX_SAMPLE_U8, WIDTH, HEIGHT, 1);
    image.depth_map =
        spx_packed_view(input_scene(WIDTH, HEIGHT, 2), SPX_SAMPLE_U16, WIDTH, HEIGHT, 1);
    if (options.method != SPX_METHOD_FAST) {
        options.boundaries = SPX_BOUNDARIES_PAIR_MAP;
        options.edge_map =
            spx_packed_view(input_scene(WIDTH, HEIGHT, 2), SPX_SAMPLE_U8, WIDTH, HEIGHT, 2);
    }
    const int32_t *labels = segment();
    for (int i = 0; i < PIXELS; i++) CHECK((labels[i] == -1) == !mask[i]);
}

static void extra_outputs(void) {
    enum { WIDTH = 41, HEIGHT = 29, PIXELS = WIDTH * HEIGHT };
    describe(WIDTH, HEIGHT, 1, 3, SPX_FORMAT_RGB);
    size_t bytes;
    spx_extras extras;
    OK(spx_extras_init(&extras, sizeof extras));
    extras.merges = output(sizeof(spx_merge) * (extras.merge_capacity = options.count - 1));
    if (options.method == SPX_METHOD_ERGC)
        extras.distances = output(sizeof(float) * (extras.distance_capacity = PIXELS));
    int32_t *labels = output(sizeof(int32_t[PIXELS]));
    OK(spx_workspace_size(&image, &options, &bytes));
    TRY_WORKSPACES(bytes, spx_segment_with(&image, &options, workspace, size, labels, PIXELS,
                                           &extras, &amount));

    const spx_hierarchy hierarchy = {
        WIDTH,
        HEIGHT,
        1,
        input(labels, sizeof(int32_t[PIXELS])),
        input(extras.merges, sizeof(spx_merge) * extras.merge_capacity),
        extras.merge_capacity};
    float *strengths = output(sizeof(float[PIXELS]));
    OK(spx_hierarchy_workspace_size(hierarchy.merge_count, &bytes));
    TRY_WORKSPACES(bytes,
                   spx_hierarchy_cut(&hierarchy, 3, workspace, size, labels, PIXELS, &amount));
    check_labels(labels, PIXELS, 3);
    TRY_WORKSPACES(bytes,
                   spx_hierarchy_strength(&hierarchy, workspace, size, strengths, PIXELS, &amount));
    for (int i = 0; i < PIXELS; i++) CHECK(strengths[i] >= 0 && strengths[i] <= 1);

    TRY_WORKSPACES(bytes,
                   spx_hierarchy_cut_at(&hierarchy, 1, workspace, size, labels, PIXELS, &amount));
    check_labels(labels, PIXELS, 1);
    TRY_WORKSPACES(bytes, spx_hierarchy_nested(&hierarchy, 0, 0, 0, workspace, size, labels, PIXELS,
                                               strengths, PIXELS, &amount));
    CHECK(labels[0] == 0 && strengths[0] == 0 && strengths[1] > 0);

    int32_t markers[PIXELS];
    for (int i = 0; i < PIXELS; i++) markers[i] = i == 0 ? 0 : i == PIXELS - 1 ? 1 : -1;
    OK(spx_hierarchy_spread_workspace_size(&hierarchy, &bytes));
    TRY_WORKSPACES(bytes, spx_hierarchy_spread(&hierarchy, markers, PIXELS, workspace, size, labels,
                                               PIXELS, &amount));
    check_labels(labels, PIXELS, 2);

    OK(spx_objects_workspace_size(&image, &options, &bytes));
    TRY_WORKSPACES(bytes,
                   spx_objects(&image, &options, 0.9f, workspace, size, labels, PIXELS, &amount));
    size_t found;
    OK(spx_count_regions(labels, PIXELS, &found));
    CHECK(found > 1 && found <= options.count);
    check_labels(labels, PIXELS, found);
}

static void edge_maps(void) {
    enum { WIDTH = 67, HEIGHT = 19 };
    describe(WIDTH, HEIGHT, 1, 3, SPX_FORMAT_RGB);
    size_t bytes;
    OK(spx_options_init(&options, sizeof options, 1));
    OK(spx_edge_map_workspace_size(&image, &options, &bytes));
    for (int32_t layout = 0; layout <= SPX_EDGE_LAYOUT_PAIRS; layout++) {
        size_t length = WIDTH * HEIGHT * (layout == SPX_EDGE_LAYOUT_PAIRS ? 2 : 1);
        float *chances = output(length * sizeof *chances);
        TRY_WORKSPACES(bytes, spx_edge_map(&image, &options, workspace, size, layout, chances,
                                           length, &amount));
        for (size_t i = 0; i < length; i++) CHECK(chances[i] >= 0 && chances[i] <= 1);
    }
}

/* Each try starts from the state that the frame before left. */
static void video(void) {
    enum { WIDTH = 67, HEIGHT = 45, PIXELS = WIDTH * HEIGHT, COUNT = 12 };
    describe(WIDTH, HEIGHT, 1, 3, SPX_FORMAT_RGB);
    size_t bytes, state_size;
    OK(spx_options_init(&options, sizeof options, COUNT));
    OK(spx_video_workspace_size(&image, &options, &bytes));
    OK(spx_video_state_size(&image, &options, &state_size));
    uint8_t *before = scratch(state_size), *state = scratch(state_size), *renewed = output(COUNT);
    int32_t *labels = output(sizeof(int32_t[PIXELS]));
    for (int frame = 0; frame < 2; frame++) {
        TRY_WORKSPACES(bytes, spx_segment_frame(&image, &options, workspace, size,
                                                memcpy(state, before, state_size), state_size,
                                                labels, PIXELS, renewed, COUNT, &amount));
        check_labels(labels, PIXELS, COUNT);
        memcpy(before, state, state_size);
    }
    void *workspace = scratch(bytes);
    GIVES(OVERLAP, spx_segment_frame(&image, &options, workspace, bytes, state, state_size, labels,
                                     PIXELS, state, COUNT, NULL));
    GIVES(SEQUENCE,
          spx_segment_frame(&image, &options, workspace, bytes, memset(state, 0x5B, state_size),
                            state_size, labels, PIXELS, NULL, 0, NULL));
}

int main(void) {
    at_both_ends(video);
    at_both_ends(edge_maps);
    void (*const tests[])(void) = {
        shapes, vector_levels, formats, unaligned_floats_upside_down, side_inputs, extra_outputs};
    for (int32_t method = 0; method <= SPX_METHOD_CUTS; method++) {
        for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
            OK(spx_options_init(&options, sizeof options, 7));
            options.method = method;
            at_both_ends(tests[i]);
        }
    }
}
