/* The calls on label maps and graphs stay inside buffers of the exact size, and refuse bad ones.
 * The map is four upright stripes, whose measures are plain to see. */
#include "guarded.h"

enum { STRIPE = 17, COUNT = 4, WIDTH = COUNT * STRIPE, HEIGHT = 5, PIXELS = WIDTH * HEIGHT };
enum { AREA = STRIPE * HEIGHT, ENTRIES = 2 * (COUNT - 1) };

static spx_label_map map;
static spx_view values;
static size_t bytes;

static void statistics(void) {
    spx_region *regions = output(sizeof(spx_region[COUNT]));
    double *means = output(sizeof(double[COUNT])), *variances = output(sizeof(double[COUNT]));
    OK(spx_statistics_workspace_size(&map, 1, &bytes));
    TRY_WORKSPACES(bytes, spx_statistics(&map, &values, 1, workspace, size, regions, COUNT, means,
                                         variances, COUNT, &amount));
    for (int i = 0; i < COUNT; i++)
        CHECK(regions[i].area == AREA && means[i] == 10 * i && variances[i] == 0);
    GIVES(OVERLAP, spx_statistics(&map, &values, 1, scratch(bytes), bytes, NULL, 0, means, means,
                                  COUNT, NULL));
    GIVES(TOO_LARGE, spx_statistics_workspace_size(&map, SIZE_MAX, &bytes));

    double *minima = output(sizeof(double[COUNT])), *maxima = output(sizeof(double[COUNT]));
    OK(spx_statistics_workspace_size(&map, 1, &bytes));
    TRY_WORKSPACES(bytes, spx_statistics_with(&map, &values, 1, workspace, size, NULL, 0, NULL,
                                              NULL, minima, maxima, COUNT, &amount));
    for (int i = 0; i < COUNT; i++) CHECK(minima[i] == 10 * i && maxima[i] == 10 * i);
}

static void pooling(void) {
    /* Two cells side by side, of two channels each. */
    const spx_view cells = {input((uint8_t[]){1, 2, 3, 4}, 4), SPX_SAMPLE_U8, 2, 4, 4, 1};
    float *pooled = output(sizeof(float[2 * COUNT]));
    OK(spx_pool_workspace_size(&map, 2, &bytes));
    TRY_WORKSPACES(bytes, spx_pool(&map, &cells, 2, 1, 1, 2, SPX_POOLING_MEAN, workspace, size,
                                   pooled, 2 * COUNT, &amount));
    for (int i = 0; i < 2 * COUNT; i++) CHECK(pooled[i] == (float)(1 + i % 2 + 2 * (i >= COUNT)));
    GIVES(OPTION,
          spx_pool(&map, &cells, 2, 1, 1, 2, 7, scratch(bytes), bytes, pooled, 2 * COUNT, NULL));
    GIVES(NULL_POINTER,
          spx_pool(&map, NULL, 2, 1, 1, 2, 0, scratch(bytes), bytes, pooled, 2 * COUNT, NULL));
    GIVES(OUTPUT_TOO_SMALL,
          spx_pool(&map, &cells, 2, 1, 1, 2, 0, scratch(bytes), bytes, pooled, COUNT, NULL));
}

/* The first stripe has the value 0, which as a depth is no reading. */
static void missing_values(void) {
    int32_t *masked = output(sizeof(int32_t[PIXELS]));
    size_t valid;
    GIVES(OUTPUT_TOO_SMALL, spx_mask_missing_depth(&map, &values, masked, PIXELS - 1, NULL));
    GIVES(NULL_POINTER, spx_mask_nodata(&map, NULL, WIDTH, HEIGHT, 1, 1, 0, masked, PIXELS, NULL));
    OK(spx_mask_missing_depth(&map, &values, masked, PIXELS, &valid));
    CHECK(valid == PIXELS - AREA && masked[0] == -1 && masked[STRIPE] == 1);
    OK(spx_mask_nodata(&map, &values, WIDTH, HEIGHT, 1, 1, 10, masked, PIXELS, &valid));
    CHECK(valid == PIXELS - AREA && masked[0] == 0 && masked[STRIPE] == -1);
}

static void planes(void) {
    const spx_intrinsics camera = {64, 64, 0, 2};
    spx_plane *fitted = output(sizeof(spx_plane[COUNT]));
    OK(spx_planes_workspace_size(&map, &bytes));
    TRY_WORKSPACES(bytes,
                   spx_planes(&map, &values, &camera, workspace, size, fitted, COUNT, &amount));
    CHECK(fitted[0].readings == 0);
    for (int i = 1; i < COUNT; i++) {
        CHECK(fitted[i].readings == AREA && fitted[i].centroid[2] == 10 * i);
        CHECK(fitted[i].normal[2] == -1 && fitted[i].error == 0);
    }
    GIVES(NULL_POINTER,
          spx_planes(&map, &values, NULL, scratch(bytes), bytes, fitted, COUNT, NULL));
    GIVES(OUTPUT_TOO_SMALL,
          spx_planes(&map, &values, &camera, scratch(bytes), bytes, fitted, COUNT - 1, NULL));
}

static void painting(void) {
    const void *palette = input((uint8_t[]){0, 10, 20, 30}, COUNT);
    uint8_t *painted = output(PIXELS);
    GIVES(OUTPUT_TOO_SMALL, spx_paint(&map, palette, COUNT, 1, painted, PIXELS - 1, NULL));
    GIVES(LENGTH, spx_paint(&map, palette, COUNT - 1, 1, painted, PIXELS, NULL));
    GIVES(NULL_POINTER, spx_paint(&map, NULL, COUNT, 1, painted, PIXELS, NULL));
    OK(spx_paint(&map, palette, COUNT, 1, painted, PIXELS, NULL));
    CHECK(memcmp(painted, values.data, PIXELS) == 0);
}

static void voting(void) {
    const spx_label_map classes = {input((int32_t[]){1, 0}, 8), 2, 1, 1, 2};
    int32_t *winners = output(sizeof(int32_t[COUNT])), *snapped = output(sizeof(int32_t[PIXELS]));
    OK(spx_majority_workspace_size(&map, &classes, &bytes));
    TRY_WORKSPACES(bytes, spx_majority(&map, &classes, workspace, size, winners, COUNT, &amount));
    for (int i = 0; i < COUNT; i++) CHECK(winners[i] == (i < 2));
    TRY_WORKSPACES(bytes, spx_snap(&map, &classes, workspace, size, snapped, PIXELS, &amount));
    for (int i = 0; i < PIXELS; i++) CHECK(snapped[i] == (map.labels[i] < 2));
}

static void members(void) {
    uint32_t *offsets = output(4 * (COUNT + 1)), *pixels = output(4 * PIXELS);
    GIVES(OUTPUT_TOO_SMALL, spx_members(&map, offsets, COUNT, pixels, PIXELS, NULL));
    OK(spx_members(&map, offsets, COUNT + 1, pixels, PIXELS, NULL));
    CHECK(offsets[1] == AREA && offsets[COUNT] == PIXELS);
    for (int i = 0; i < PIXELS; i++) CHECK(map.labels[pixels[i]] == i / AREA);
}

static void outlines(void) {
    uint8_t *mask = output(PIXELS), *picture = output(PIXELS);
    GIVES(NULL_POINTER, spx_boundary_mask(NULL, 0, mask, PIXELS, NULL));
    GIVES(OVERLAP, spx_boundary_mask(&map, 0, (uint8_t *)(uintptr_t)map.labels, PIXELS, NULL));
    const void *white = input("\xFF", 1);
    OK(spx_overlay_workspace_size(&map, &bytes));
    for (int32_t style = 0; style <= SPX_OUTLINE_OPENCV_THICK; style++) {
        TRY_WORKSPACES(bytes, spx_overlay(&map, style, white, 1, workspace, size, picture, PIXELS,
                                          WIDTH, &amount));
        OK(spx_boundary_mask(&map, style, mask, PIXELS, NULL));
        for (int i = 0; i < PIXELS; i++) CHECK(picture[i] == (mask[i] ? 255 : UNWRITTEN));
    }
    GIVES(OPTION, spx_boundary_mask(&map, 99, mask, PIXELS, NULL));
    GIVES(OUTPUT_TOO_SMALL, spx_boundary_mask(&map, 0, mask, PIXELS - 1, NULL));
}

static void polygons(void) {
    size_t point_count, ring_count;
    OK(spx_polygons_workspace_size(&map, &bytes));
    OK(spx_polygon_max_sizes(&map, &point_count, &ring_count));
    CHECK(ring_count == WIDTH && point_count == 5 * WIDTH);
    OK(spx_polygon_sizes(&map, scratch(bytes), bytes, &point_count, &ring_count));
    CHECK(ring_count == COUNT && point_count == 5 * COUNT);
    spx_ring *rings = output(ring_count * sizeof *rings);
    spx_point *points = output(point_count * sizeof *points);
    TRY_WORKSPACES(bytes, spx_polygons(&map, workspace, size, rings, ring_count, points,
                                       point_count, &amount));
    CHECK(rings[COUNT - 1].region == COUNT - 1 && rings[COUNT - 1].length == 5);
}

static void repair(void) {
    int32_t *labels = output(sizeof(int32_t[PIXELS]));
    OK(spx_repair_workspace_size(WIDTH, HEIGHT, 1, &bytes));
    memcpy(labels, map.labels, sizeof(int32_t[PIXELS]));
    labels[WIDTH + 3] = 2;
    GIVES(WORKSPACE_TOO_SMALL,
          spx_repair(labels, WIDTH, HEIGHT, 1, 2, 0, scratch(bytes - 1), bytes - 1, NULL));
    OK(spx_repair(labels, WIDTH, HEIGHT, 1, 2, 0, memset(scratch(bytes), 0xFF, bytes), bytes,
                  NULL));
    CHECK(memcmp(labels, map.labels, sizeof(int32_t[PIXELS])) == 0);
    GIVES(TOO_LARGE, spx_repair_workspace_size(SIZE_MAX, 2, 1, &bytes));
}

static void adjacency_and_clusters(void) {
    const spx_adjacency_arrays arrays = {output(4 * (COUNT + 1)),
                                         COUNT + 1,
                                         output(4 * ENTRIES),
                                         output(4 * ENTRIES),
                                         output(4 * ENTRIES),
                                         output(4 * ENTRIES),
                                         ENTRIES};
    OK(spx_adjacency_workspace_size(&map, ENTRIES, &bytes));
    TRY_WORKSPACES(bytes, spx_adjacency(&map, &values, 1, NULL, workspace, size, &arrays, &amount));
    CHECK(arrays.offsets[COUNT] == ENTRIES);
    for (int i = 0; i < ENTRIES; i++)
        CHECK(arrays.lengths[i] == HEIGHT && arrays.contrasts[i] == 10);

    spx_graph graph = {COUNT,
                       ENTRIES,
                       1,
                       input(arrays.offsets, 4 * (COUNT + 1)),
                       input(arrays.neighbours, 4 * ENTRIES),
                       input(arrays.affinities, 4 * ENTRIES),
                       input((float[]){0, 0, 9, 9}, 4 * COUNT)};
    spx_cluster_options options;
    int32_t *labels = output(4 * COUNT);
    float *distances = output(4 * COUNT);
    OK(spx_cluster_options_init(&options, sizeof options, 2));
    OK(spx_cluster_workspace_size(&graph, &options, &bytes));
    TRY_WORKSPACES(bytes, spx_cluster(&graph, &options, workspace, size, labels, COUNT, distances,
                                      COUNT, &amount));
    CHECK(labels[0] == labels[1] && labels[1] != labels[2] && labels[2] == labels[3]);
    GIVES(NULL_POINTER, spx_cluster_workspace_size(NULL, &options, &bytes));
    graph.edges = SIZE_MAX;
    GIVES(TOO_LARGE, spx_cluster_workspace_size(&graph, &options, &bytes));
}

static void metrics(void) {
    const spx_label_map scored = {map.labels, WIDTH, HEIGHT, 1, COUNT};
    spx_agreement_scores *agreement = output(sizeof *agreement);
    spx_regularity_scores *regularity = output(sizeof *regularity);
    double *explained = output(sizeof *explained);
    OK(spx_agreement_workspace_size(&scored, &scored, &bytes));
    TRY_WORKSPACES(bytes, spx_agreement(&scored, &scored, 2, workspace, size, agreement, &amount));
    CHECK(agreement->accuracy == 1 && agreement->boundary_recall == 1);
    OK(spx_regularity_workspace_size(&scored, &bytes));
    TRY_WORKSPACES(bytes, spx_regularity(&scored, workspace, size, regularity, &amount));
    CHECK(regularity->regions == COUNT && regularity->largest == 1);
    OK(spx_explained_variation_workspace_size(&scored, 1, &bytes));
    TRY_WORKSPACES(
        bytes, spx_explained_variation(&scored, &values, 1, workspace, size, explained, &amount));
    CHECK(*explained > 0.999999 && *explained <= 1);
}

static void bad_maps(void) {
    uint8_t *mask = output(PIXELS);
    uint32_t cleared = clear_outputs();
    const struct {
        spx_label_map map;
        spx_status status;
    } cases[] = {
        {{NULL, WIDTH, HEIGHT, 1, COUNT}, SPX_STATUS_NULL_POINTER},
        {{map.labels, 0, HEIGHT, 1, COUNT}, SPX_STATUS_EMPTY_IMAGE},
        {{map.labels, SIZE_MAX, SIZE_MAX, 1, COUNT}, SPX_STATUS_TOO_LARGE},
        {{map.labels, WIDTH, HEIGHT, 1, SIZE_MAX}, SPX_STATUS_TOO_LARGE},
        {{map.labels, WIDTH, HEIGHT, 1, COUNT - 1}, SPX_STATUS_LABEL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK(spx_boundary_mask(&cases[i].map, 0, mask, PIXELS, NULL) == cases[i].status);
    GIVES(NULL_POINTER, spx_boundary_mask(NULL, 0, mask, PIXELS, NULL));
    GIVES(TOO_LARGE, spx_count_regions(map.labels, SIZE_MAX, &bytes));
    CHECK(hash_outputs() == cleared);
}

static void all(void) {
    int32_t labels[PIXELS];
    uint8_t greys[PIXELS];
    for (int i = 0; i < PIXELS; i++) greys[i] = (uint8_t)(10 * (labels[i] = i % WIDTH / STRIPE));
    map = (spx_label_map){input(labels, sizeof labels), WIDTH, HEIGHT, 1, 0};
    values = spx_packed_view(input(greys, PIXELS), SPX_SAMPLE_U8, WIDTH, HEIGHT, 1);
    OK(spx_count_regions(map.labels, PIXELS, &map.count));
    CHECK(map.count == COUNT);
    statistics();
    pooling();
    missing_values();
    planes();
    painting();
    voting();
    members();
    outlines();
    polygons();
    repair();
    adjacency_and_clusters();
    metrics();
    bad_maps();
}

int main(void) { at_both_ends(all); }
