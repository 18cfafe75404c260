/* The declarations of release 0.1.0, without their comments. Never edit them. */
/* clang-format off */
#ifndef SUPERPIX_H
#define SUPERPIX_H
#include <stddef.h>
#include <stdint.h>
#define SPX_MAX_SIDE 16777216
#define SPX_MAX_PIXELS 1073741824
#define SPX_MAX_PIXELS_32_BIT 67108864
#define SPX_MAX_CHANNELS 1024
#define SPX_MAX_REGIONS 67108864
#define SPX_MAX_THREADS 1024
#define SPX_MAX_ERGC_ITERATIONS 1000
#define SPX_DEFAULT_COMPACTNESS 0.25
enum spx_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_STATUS_OK = 0,
    SPX_STATUS_NULL_POINTER = 1,
    SPX_STATUS_STRUCT_SIZE = 2,
    SPX_STATUS_MISALIGNED = 3,
    SPX_STATUS_OVERLAP = 4,
    SPX_STATUS_WORKSPACE_TOO_SMALL = 5,
    SPX_STATUS_OUTPUT_TOO_SMALL = 6,
    SPX_STATUS_TOO_LARGE = 7,
    SPX_STATUS_CANCELLED = 8,
    SPX_STATUS_NOT_BUILT = 9,
    SPX_STATUS_MODEL_NOT_BUILT = 10,
    SPX_STATUS_EMPTY_IMAGE = 11,
    SPX_STATUS_FORMAT = 12,
    SPX_STATUS_SAMPLE = 13,
    SPX_STATUS_CHANNELS = 14,
    SPX_STATUS_STRIDES = 15,
    SPX_STATUS_ODD_WIDTH = 16,
    SPX_STATUS_SPACING = 17,
    SPX_STATUS_RANGE = 18,
    SPX_STATUS_WEIGHTS = 19,
    SPX_STATUS_NOT_FINITE = 20,
    SPX_STATUS_TOO_MANY_PIECES = 21,
    SPX_STATUS_COUNT = 22,
    SPX_STATUS_METHOD = 23,
    SPX_STATUS_COMPACTNESS = 24,
    SPX_STATUS_THREADS = 25,
    SPX_STATUS_OPTION = 26,
    SPX_STATUS_WRONG_METHOD = 27,
    SPX_STATUS_VOLUME = 28,
    SPX_STATUS_MODEL_INPUT = 29,
    SPX_STATUS_LENGTH = 30,
    SPX_STATUS_NO_SEEDS = 31,
    SPX_STATUS_SEED_REPEATED = 32,
    SPX_STATUS_SEED_OUTSIDE = 33,
    SPX_STATUS_SEED_MASKED = 34,
    SPX_STATUS_PIECE_WITHOUT_SEED = 35,
    SPX_STATUS_LABEL = 36,
    SPX_STATUS_GRAPH = 37,
    SPX_STATUS_HIERARCHY = 38,
    SPX_STATUS_SEQUENCE = 39,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_status spx_status;
#else
typedef int32_t spx_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_edge_layout
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_EDGE_LAYOUT_PIXELS = 0,
    SPX_EDGE_LAYOUT_PAIRS = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_edge_layout spx_edge_layout;
#else
typedef int32_t spx_edge_layout;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_ergc_potential
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_ERGC_POTENTIAL_COLOUR = 0,
    SPX_ERGC_POTENTIAL_GRADIENT = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_ergc_potential spx_ergc_potential;
#else
typedef int32_t spx_ergc_potential;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_format
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_FORMAT_PLAIN = 0,
    SPX_FORMAT_RGB = 1,
    SPX_FORMAT_BGR = 2,
    SPX_FORMAT_RGBA = 3,
    SPX_FORMAT_BGRA = 4,
    SPX_FORMAT_ARGB = 5,
    SPX_FORMAT_ABGR = 6,
    SPX_FORMAT_LAB = 7,
    SPX_FORMAT_RGB565 = 8,
    SPX_FORMAT_NV12 = 9,
    SPX_FORMAT_NV21 = 10,
    SPX_FORMAT_I420 = 11,
    SPX_FORMAT_YUYV = 12,
    SPX_FORMAT_UYVY = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_format spx_format;
#else
typedef int32_t spx_format;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_method
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_METHOD_FAST = 0,
    SPX_METHOD_ACCURATE = 1,
    SPX_METHOD_ERGC = 2,
    SPX_METHOD_CUTS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_method spx_method;
#else
typedef int32_t spx_method;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_norm
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_NORM_INFINITY = 0,
    SPX_NORM_ONE = 1,
    SPX_NORM_TWO = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_norm spx_norm;
#else
typedef int32_t spx_norm;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_outline
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_OUTLINE_THIN = 0,
    SPX_OUTLINE_THICK = 1,
    SPX_OUTLINE_OPENCV_THIN = 2,
    SPX_OUTLINE_OPENCV_THICK = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_outline spx_outline;
#else
typedef int32_t spx_outline;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_sample
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_SAMPLE_U8 = 0,
    SPX_SAMPLE_U16 = 1,
    SPX_SAMPLE_I16 = 2,
    SPX_SAMPLE_F32 = 3,
    SPX_SAMPLE_F64 = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_sample spx_sample;
#else
typedef int32_t spx_sample;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_vectors
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_VECTORS_BEST = 0,
    SPX_VECTORS_AVX2 = 1,
    SPX_VECTORS_SSE4 = 2,
    SPX_VECTORS_BASELINE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_vectors spx_vectors;
#else
typedef int32_t spx_vectors;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum spx_boundaries
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SPX_BOUNDARIES_DEFAULT = 0,
    SPX_BOUNDARIES_MODEL = 1,
    SPX_BOUNDARIES_CONTRAST = 2,
    SPX_BOUNDARIES_PIXEL_MAP = 3,
    SPX_BOUNDARIES_PAIR_MAP = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum spx_boundaries spx_boundaries;
#else
typedef int32_t spx_boundaries;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
typedef struct spx_label_map {
    const int32_t *labels;
    size_t width;
    size_t height;
    size_t depth;
    size_t count;
} spx_label_map;
typedef struct spx_view {
    const void *data;
    int32_t sample;
    ptrdiff_t x_stride;
    ptrdiff_t y_stride;
    ptrdiff_t z_stride;
    ptrdiff_t channel_stride;
} spx_view;
typedef struct spx_adjacency_arrays {
    uint32_t *offsets;
    size_t offset_capacity;
    uint32_t *neighbours;
    uint32_t *lengths;
    float *contrasts;
    float *affinities;
    size_t capacity;
} spx_adjacency_arrays;
typedef struct spx_ring {
    int32_t region;
    uint32_t is_hole;
    size_t first;
    size_t length;
} spx_ring;
typedef struct spx_point {
    int32_t x;
    int32_t y;
} spx_point;
typedef struct spx_region {
    uint64_t area;
    uint32_t start[3];
    uint32_t end[3];
    double centroid[3];
    double moments[6];
} spx_region;
typedef struct spx_cuts_options {
    size_t size;
    uint32_t terminal_pairs;
    uint32_t random_seed;
    float colour_weight;
    int32_t normalise_width;
} spx_cuts_options;
typedef struct spx_image {
    size_t size;
    size_t width;
    size_t height;
    size_t depth;
    size_t channels;
    int32_t format;
    struct spx_view samples;
    struct spx_view chroma[2];
    struct spx_view mask;
    struct spx_view depth_map;
    float depth_weight;
    float spacing[3];
    const float *weights;
    double range[2];
} spx_image;
typedef struct spx_seed {
    int32_t x;
    int32_t y;
    int32_t z;
    int32_t label;
} spx_seed;
typedef struct spx_ergc_options {
    size_t size;
    int32_t potential;
    int32_t perturb_seeds;
    int32_t add_seeds;
    int32_t move_seeds;
    size_t iterations;
    const struct spx_seed *seeds;
    size_t seed_count;
    const int32_t *markers;
    size_t marker_count;
} spx_ergc_options;
typedef void (*spx_task)(void *context, size_t index);
typedef void (*spx_parallel_for)(void *user, size_t count, spx_task task, void *context);
typedef int32_t (*spx_progress)(void *user, float done);
typedef struct spx_options {
    size_t size;
    size_t count;
    int32_t method;
    float compactness;
    size_t min_island_area;
    int32_t boundaries;
    int32_t vectors;
    struct spx_view edge_map;
    const struct spx_ergc_options *ergc;
    const struct spx_cuts_options *cuts;
    size_t threads;
    spx_parallel_for parallel_for;
    void *parallel_user;
    spx_progress progress;
    void *progress_user;
} spx_options;
typedef struct spx_vertex_seed {
    uint32_t vertex;
    int32_t label;
    float distance;
} spx_vertex_seed;
typedef struct spx_cluster_options {
    size_t size;
    size_t count;
    int32_t norm;
    float step_cost;
    int32_t add_seeds;
    int32_t move_seeds;
    const struct spx_vertex_seed *seeds;
    size_t seed_count;
    spx_progress progress;
    void *progress_user;
} spx_cluster_options;
typedef struct spx_graph {
    size_t vertices;
    size_t edges;
    size_t channels;
    const uint32_t *offsets;
    const uint32_t *neighbours;
    const float *weights;
    const float *features;
} spx_graph;
typedef struct spx_merge {
    int32_t nodes[2];
    float height;
} spx_merge;
typedef struct spx_hierarchy {
    size_t width;
    size_t height;
    size_t depth;
    const int32_t *labels;
    const struct spx_merge *merges;
    size_t merge_count;
} spx_hierarchy;
typedef struct spx_agreement_scores {
    double boundary_recall;
    double undersegmentation;
    double corrected_undersegmentation;
    double accuracy;
    uint64_t truth_boundary;
} spx_agreement_scores;
typedef struct spx_regularity_scores {
    double compactness;
    double contour_density;
    double largest;
    double smallest;
    uint64_t regions;
} spx_regularity_scores;
typedef struct spx_extras {
    size_t size;
    float *distances;
    size_t distance_capacity;
    struct spx_merge *merges;
    size_t merge_capacity;
} spx_extras;
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
spx_status spx_adjacency_workspace_size(const struct spx_label_map *map,
                                        size_t capacity,
                                        size_t *bytes);
spx_status spx_adjacency(const struct spx_label_map *map,
                         const struct spx_view *values,
                         size_t channels,
                         const struct spx_view *edge_map,
                         void *workspace,
                         size_t workspace_size,
                         const struct spx_adjacency_arrays *arrays,
                         size_t *entries);
spx_status spx_members(const struct spx_label_map *map,
                       uint32_t *offsets,
                       size_t offset_capacity,
                       uint32_t *pixels,
                       size_t pixel_capacity,
                       size_t *valid);
spx_status spx_boundary_mask(const struct spx_label_map *map,
                             int32_t style,
                             uint8_t *mask,
                             size_t capacity,
                             size_t *count);
spx_status spx_overlay_workspace_size(const struct spx_label_map *map, size_t *bytes);
spx_status spx_overlay(const struct spx_label_map *map,
                       int32_t style,
                       const void *colour,
                       size_t pixel_size,
                       void *workspace,
                       size_t workspace_size,
                       void *picture,
                       size_t picture_size,
                       size_t row_stride,
                       size_t *count);
spx_status spx_polygons_workspace_size(const struct spx_label_map *map, size_t *bytes);
spx_status spx_polygon_sizes(const struct spx_label_map *map,
                             void *workspace,
                             size_t workspace_size,
                             size_t *point_count,
                             size_t *ring_count);
spx_status spx_polygons(const struct spx_label_map *map,
                        void *workspace,
                        size_t workspace_size,
                        struct spx_ring *rings,
                        size_t ring_capacity,
                        struct spx_point *points,
                        size_t point_capacity,
                        size_t *ring_count);
spx_status spx_repair_workspace_size(size_t width, size_t height, size_t depth, size_t *bytes);
spx_status spx_repair(int32_t *labels,
                      size_t width,
                      size_t height,
                      size_t depth,
                      size_t min_area,
                      size_t min_percent,
                      void *workspace,
                      size_t workspace_size,
                      size_t *count);
spx_status spx_statistics_workspace_size(const struct spx_label_map *map,
                                         size_t channels,
                                         size_t *bytes);
spx_status spx_statistics(const struct spx_label_map *map,
                          const struct spx_view *values,
                          size_t channels,
                          void *workspace,
                          size_t workspace_size,
                          struct spx_region *regions,
                          size_t region_capacity,
                          double *means,
                          double *variances,
                          size_t value_capacity,
                          size_t *count);
spx_status spx_paint(const struct spx_label_map *map,
                     const void *values,
                     size_t values_size,
                     size_t value_size,
                     void *painted,
                     size_t painted_capacity,
                     size_t *count);
spx_status spx_majority_workspace_size(const struct spx_label_map *map,
                                       const struct spx_label_map *classes,
                                       size_t *bytes);
spx_status spx_majority(const struct spx_label_map *map,
                        const struct spx_label_map *classes,
                        void *workspace,
                        size_t workspace_size,
                        int32_t *winners,
                        size_t capacity,
                        size_t *count);
spx_status spx_snap(const struct spx_label_map *map,
                    const struct spx_label_map *classes,
                    void *workspace,
                    size_t workspace_size,
                    int32_t *snapped,
                    size_t capacity,
                    size_t *count);
spx_status spx_cuts_options_init(struct spx_cuts_options *options, size_t size);
spx_status spx_edge_map_workspace_size(const struct spx_image *image,
                                       const struct spx_options *options,
                                       size_t *bytes);
spx_status spx_edge_map(const struct spx_image *image,
                        const struct spx_options *options,
                        void *workspace,
                        size_t workspace_size,
                        int32_t layout,
                        float *chances,
                        size_t capacity,
                        size_t *amount);
spx_status spx_ergc_options_init(struct spx_ergc_options *options, size_t size);
spx_status spx_cluster_options_init(struct spx_cluster_options *options, size_t size, size_t count);
spx_status spx_cluster_workspace_size(const struct spx_graph *graph,
                                      const struct spx_cluster_options *options,
                                      size_t *bytes);
spx_status spx_cluster(const struct spx_graph *graph,
                       const struct spx_cluster_options *options,
                       void *workspace,
                       size_t workspace_size,
                       int32_t *labels,
                       size_t label_capacity,
                       float *distances,
                       size_t distance_capacity,
                       size_t *count);
spx_status spx_hierarchy_workspace_size(size_t merge_count, size_t *bytes);
spx_status spx_hierarchy_cut(const struct spx_hierarchy *hierarchy,
                             size_t count,
                             void *workspace,
                             size_t workspace_size,
                             int32_t *labels,
                             size_t label_capacity,
                             size_t *regions);
spx_status spx_hierarchy_strength(const struct spx_hierarchy *hierarchy,
                                  void *workspace,
                                  size_t workspace_size,
                                  float *strengths,
                                  size_t strength_capacity,
                                  size_t *written);
struct spx_view spx_packed_view(const void *data,
                                int32_t sample,
                                size_t width,
                                size_t height,
                                size_t channels);
spx_status spx_image_init(struct spx_image *image,
                          size_t size,
                          const void *data,
                          size_t width,
                          size_t height,
                          ptrdiff_t row_stride,
                          int32_t format);
spx_status spx_image_init_array(struct spx_image *image,
                                size_t size,
                                const void *data,
                                int32_t sample,
                                size_t width,
                                size_t height,
                                size_t depth,
                                size_t channels,
                                int32_t format);
spx_status spx_count_regions(const int32_t *labels, size_t length, size_t *count);
spx_status spx_agreement_workspace_size(const struct spx_label_map *map,
                                        const struct spx_label_map *truth,
                                        size_t *bytes);
spx_status spx_agreement(const struct spx_label_map *map,
                         const struct spx_label_map *truth,
                         size_t tolerance,
                         void *workspace,
                         size_t workspace_size,
                         struct spx_agreement_scores *result,
                         size_t *amount);
spx_status spx_regularity_workspace_size(const struct spx_label_map *map, size_t *bytes);
spx_status spx_regularity(const struct spx_label_map *map,
                          void *workspace,
                          size_t workspace_size,
                          struct spx_regularity_scores *result,
                          size_t *amount);
spx_status spx_explained_variation_workspace_size(const struct spx_label_map *map,
                                                  size_t channels,
                                                  size_t *bytes);
spx_status spx_explained_variation(const struct spx_label_map *map,
                                   const struct spx_view *values,
                                   size_t channels,
                                   void *workspace,
                                   size_t workspace_size,
                                   double *result,
                                   size_t *amount);
spx_status spx_options_init(struct spx_options *options, size_t size, size_t count);
spx_status spx_extras_init(struct spx_extras *extras, size_t size);
spx_status spx_workspace_size(const struct spx_image *image,
                              const struct spx_options *options,
                              size_t *bytes);
spx_status spx_segment(const struct spx_image *image,
                       const struct spx_options *options,
                       void *workspace,
                       size_t workspace_size,
                       int32_t *labels,
                       size_t label_capacity,
                       size_t *count);
spx_status spx_segment_with(const struct spx_image *image,
                            const struct spx_options *options,
                            void *workspace,
                            size_t workspace_size,
                            int32_t *labels,
                            size_t label_capacity,
                            const struct spx_extras *extras,
                            size_t *count);
const char *spx_version(void);
const char *spx_status_message(int32_t status);
void spx_status_describe(int32_t status, size_t amount, char *text, size_t capacity);
spx_status spx_video_state_size(const struct spx_image *image,
                                const struct spx_options *options,
                                size_t *bytes);
spx_status spx_video_workspace_size(const struct spx_image *image,
                                    const struct spx_options *options,
                                    size_t *bytes);
spx_status spx_segment_frame(const struct spx_image *image,
                             const struct spx_options *options,
                             void *workspace,
                             size_t workspace_size,
                             void *state,
                             size_t state_size,
                             int32_t *labels,
                             size_t label_capacity,
                             uint8_t *renewed,
                             size_t renewed_capacity,
                             size_t *count);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif
