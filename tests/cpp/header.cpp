// superpix.hpp passes each argument to the right place. This is also built with exceptions off.
#include <array>
#include <cstring>
#include <superpix.hpp>

#include "../c/check.h"
#include "../c/scene.h"

namespace {

constexpr size_t width = 64, height = 48, pixels = width * height;
std::array<uint8_t, 3 * pixels> scene;
superpix::Workspace workspace;

superpix::Image colour() { return {scene.data(), width, height, 3 * width, SPX_FORMAT_RGB}; }

void segments_as_c_does() {
    const superpix::Image image = colour();
    const superpix::ErgcOptions ergc;
    const superpix::CutsOptions cuts;
    for (auto method : {SPX_METHOD_FAST, SPX_METHOD_ACCURATE, SPX_METHOD_ERGC, SPX_METHOD_CUTS}) {
        spx_options plain;
        OK(spx_options_init(&plain, sizeof plain, 20));
        plain.method = method;
        std::vector<char> scratch(superpix::workspace_size(image, plain).value());
        std::vector<int32_t> expected(pixels), labels;
        OK(spx_segment(&image, &plain, scratch.data(), scratch.size(), expected.data(), pixels,
                       nullptr));

        superpix::Options options(20, method);
        if (method == SPX_METHOD_ERGC) options.ergc = &ergc;
        if (method == SPX_METHOD_CUTS) options.cuts = &cuts;
        CHECK(superpix::segment(image, options, workspace, labels).value() == 20);
        CHECK(labels == expected);
    }
}

template <class T>
void reads_samples_of_type() {
    const std::vector<T> volume = {1, 1, 90, 1, 1, 90, 1, 1, 90, 1, 1, 90};
    const superpix::Image image(volume.data(), 3, 2, 2, 1, SPX_FORMAT_PLAIN);
    std::array<int32_t, 12> labels;
    OK(superpix::segment(image, 1, workspace, {labels.data(), labels.size()}).status);
    const spx_view values = superpix::packed_view(volume.data(), 3, 2);
    superpix::Statistics found;
    OK(superpix::statistics({labels.data(), 3, 2, 2, 1}, workspace, found, &values, 1).status);
    CHECK(found.means[0] > 30.66 && found.means[0] < 30.67);
}

void reports_failures() {
    std::vector<int32_t> labels(10);
    GIVES(COUNT, superpix::segment(colour(), -1, workspace, labels).status);
    const superpix::Result result = superpix::segment(colour(), 5, workspace, {labels.data(), 10});
    CHECK(!result && result.status == SPX_STATUS_OUTPUT_TOO_SMALL && result.amount == pixels);
    CHECK(result.message().find(std::to_string(pixels)) != std::string::npos);
#ifdef __cpp_exceptions
    try {
        result.value();
        CHECK(false);
    } catch (const superpix::Error &error) {
        CHECK(error.status == result.status && error.what() == result.message());
    }
#endif

    superpix::Options options(5);
    const auto refuse = [](float) { return false; };
    superpix::set_progress(options, refuse);
    GIVES(CANCELLED, superpix::segment(colour(), options, workspace, labels).status);
}

void follows_a_video() {
    superpix::VideoState state;
    std::vector<int32_t> labels;
    std::vector<uint8_t> renewed;
    for (int frame = 0; frame < 2; frame++) {
        CHECK(superpix::segment_frame(colour(), 20, workspace, state, labels, renewed).value() ==
              20);
        check_labels(labels.data(), pixels, 20);
        CHECK(renewed == std::vector<uint8_t>(20, frame == 0));
    }
    GIVES(SEQUENCE, superpix::segment_frame(colour(), 19, workspace, state, labels).status);
    state.clear();
    OK(superpix::segment_frame(colour(), 19, workspace, state, labels).status);
}

void takes_sizes_and_nodata() {
    std::vector<int32_t> labels;
    std::vector<spx_merge> merges;
    std::vector<uint8_t> renewed;
    superpix::VideoState state;
    auto options = superpix::Options::with_region_size(8);
    options.min_area = 32;
    CHECK(superpix::most_regions(colour(), options).value() == 48);
    CHECK(superpix::segment(colour(), options, workspace, labels, merges).value() == 48);
    for (int32_t label = 0; label < 48; label++)
        CHECK(std::count(labels.begin(), labels.end(), label) >= 32);
    OK(superpix::segment_frame(colour(), options, workspace, state, labels, renewed).status);
    CHECK(merges.size() == 47 && renewed.size() == 48);

    const int16_t heights[] = {5, 6, 7, -9999};
    superpix::Image raster(heights, 2, 2, 0, SPX_FORMAT_PLAIN);
    superpix::set_nodata(raster, -9999);
    OK(superpix::segment(raster, 1, workspace, labels).status);
    CHECK((labels == std::vector<int32_t>{0, 0, 0, -1}));
}

void takes_a_depth_map_with_holes() {
    const int32_t labels[] = {0, 0, 0, 0};
    const uint16_t depths[] = {8, 8, 0, 8};
    const spx_label_map map = {labels, 2, 2, 1, 1};
    const spx_view view = superpix::packed_view(depths, 2, 2);
    std::vector<int32_t> masked;
    CHECK(superpix::mask_missing_depth(map, view, masked).value() == 3 && masked[2] == -1);
    CHECK(superpix::mask_nodata(map, {view, 2, 2, 1, 1}, 8, masked).value() == 1 && masked[2] == 0);
    std::vector<spx_plane> planes;
    OK(superpix::planes(map, view, {4, 4, 0, 0}, workspace, planes).status);
    CHECK(planes.size() == 1 && planes[0].readings == 3 && planes[0].normal[2] == -1);
}

void maps_edges() {
    std::vector<float> single, pairs;
    OK(superpix::edge_map(colour(), 1, workspace, SPX_EDGE_LAYOUT_PIXELS, single).status);
    OK(superpix::edge_map(colour(), 1, workspace, SPX_EDGE_LAYOUT_PAIRS, pairs).status);
    CHECK(single.size() == pixels && pairs.size() == 2 * pixels);
    CHECK(*std::max_element(single.begin(), single.end()) ==
          *std::max_element(pairs.begin(), pairs.end()));
}

void reads_a_hierarchy() {
    std::vector<int32_t> labels, coarse;
    std::vector<spx_merge> merges;
    std::vector<float> distances, strengths;
    OK(superpix::segment(colour(), {30, SPX_METHOD_ERGC}, workspace, labels, merges, distances)
           .status);
    CHECK(merges.size() == 29 && distances.size() == pixels);
    const spx_hierarchy tree = {width, height, 1, labels.data(), merges.data(), merges.size()};
    CHECK(superpix::hierarchy_cut(tree, 4, workspace, coarse).value() == 4);
    check_labels(coarse.data(), pixels, 4);
    CHECK(superpix::hierarchy_strength(tree, workspace, strengths).value() == pixels);
    CHECK(*std::max_element(strengths.begin(), strengths.end()) == merges.back().height);

    CHECK(superpix::hierarchy_cut_at(tree, merges[25].height, workspace, coarse).value() == 4);
    const size_t nested =
        superpix::hierarchy_nested(tree, 0, 0, 0, workspace, coarse, strengths).value();
    CHECK(coarse[0] == 0 && strengths.size() == nested && strengths.back() == 1);
    std::vector<int32_t> markers(pixels, -1);
    markers.front() = 0;
    markers.back() = 1;
    CHECK(superpix::hierarchy_spread(tree, markers.data(), pixels, workspace, coarse).value() == 2);
    check_labels(coarse.data(), pixels, 2);
    CHECK(superpix::objects(colour(), 3, 1, workspace, coarse).value() == 3);
    check_labels(coarse.data(), pixels, 3);
}

void analyses_a_label_map() {
    using Indices = std::vector<uint32_t>;
    using Labels = std::vector<int32_t>;
    Labels labels = {0, 0, 1, 2, 2, -1}, found;
    const spx_label_map map = {labels.data(), 6, 1, 1, 3};
    CHECK(superpix::count_regions(labels.data(), 6).value() == 3);

    OK(superpix::paint(map, Labels{7, 8, 9}, found).status);
    CHECK((found == Labels{7, 7, 8, 9, 9, 0}));
    const Labels classes = {1, 0};
    OK(superpix::majority(map, {classes.data(), 2, 1, 1, 2}, workspace, found).status);
    CHECK((found == Labels{1, 1, 0}));
    OK(superpix::snap(map, {classes.data(), 2, 1, 1, 2}, workspace, found).status);
    CHECK((found == Labels{1, 1, 1, 0, 0, -1}));

    superpix::Statistics statistics;
    OK(superpix::statistics(map, workspace, statistics).status);
    CHECK(statistics.regions[2].area == 2 && statistics.means.empty());
    Indices offsets, members;
    OK(superpix::members(map, offsets, members).status);
    CHECK((offsets == Indices{0, 2, 3, 5} && members == Indices{0, 1, 2, 3, 4}));

    std::vector<uint8_t> mask, picture(6);
    OK(superpix::boundary_mask(map, SPX_OUTLINE_THIN, mask).status);
    OK(superpix::overlay(map, SPX_OUTLINE_THIN, uint8_t{255}, workspace, picture.data(), 6, 6)
           .status);
    CHECK((mask == std::vector<uint8_t>{0, 255, 255, 0, 255, 0} && picture == mask));
    std::vector<spx_ring> rings;
    std::vector<spx_point> points;
    CHECK(superpix::polygons(map, workspace, rings, points).value() == 3);
    CHECK(rings.size() == 3 && points.size() == 15);
    size_t corners = 0;
    CHECK(superpix::polygon_sizes(map, workspace, corners).value() == 3 && corners == 15);

    const uint8_t cell[] = {4, 9};
    const superpix::Features features = {{cell, SPX_SAMPLE_U8, 2, 2, 2, 1}, 1, 1, 1, 2};
    std::vector<float> pooled;
    OK(superpix::pool(map, features, SPX_POOLING_MAX, workspace, pooled).status);
    CHECK((pooled == std::vector<float>{4, 9, 4, 9, 4, 9}));

    superpix::Adjacency links;
    CHECK(superpix::adjacency(map, workspace, links).value() == 4);
    CHECK((links.neighbours == Indices{1, 0, 2, 1} && links.lengths == Indices{1, 1, 1, 1}));
    const spx_graph graph = {3, 4, 0, links.offsets.data(), links.neighbours.data(), {}, {}};
    std::vector<float> distances;
    CHECK(superpix::cluster(graph, 2, workspace, found, distances).value() == 2);
    CHECK(found.size() == 3 && found[0] != found[2] && distances.size() == 3);

    CHECK(superpix::repair(labels.data(), 6, 1, 1, 2, 0, workspace).value() == 2);
}

// Scattered labels all touch, which is more than the arrays first have room for.
void grows_the_adjacency() {
    std::vector<int32_t> labels;
    for (size_t i = 0; i < pixels; i++)
        labels.push_back(int32_t(hash_bytes(&i, sizeof i) >> 8) % 12);
    superpix::Adjacency links;
    CHECK(superpix::adjacency({labels.data(), width, height, 1, 12}, workspace, links).value() >
          72);
    CHECK(links.offsets.back() == links.neighbours.size());
}

void measures() {
    const int32_t halves[] = {0, 0, 1, 1}, whole[] = {0, 0, 0, 0};
    const spx_label_map two = {halves, 4, 1, 1, 2}, one = {whole, 4, 1, 1, 1};
    spx_agreement_scores agreement;
    OK(superpix::agreement(one, two, 2, workspace, agreement).status);
    CHECK(agreement.accuracy == 0.5);
    spx_regularity_scores regularity;
    OK(superpix::regularity(two, workspace, regularity).status);
    CHECK(regularity.regions == 2);
    const float samples[] = {0, 2, 2, 4};
    const spx_view view = superpix::packed_view(samples, 4, 1);
    double explained;
    OK(superpix::explained_variation(two, view, 1, workspace, explained).status);
    CHECK(explained == 0.5);
}

}  // namespace

int main() {
    draw_scene(scene.data(), width, height, 3);
    segments_as_c_does();
    reads_samples_of_type<uint8_t>();
    reads_samples_of_type<uint16_t>();
    reads_samples_of_type<int16_t>();
    reads_samples_of_type<float>();
    reads_samples_of_type<double>();
    reports_failures();
    follows_a_video();
    takes_sizes_and_nodata();
    takes_a_depth_map_with_holes();
    maps_edges();
    reads_a_hierarchy();
    analyses_a_label_map();
    grows_the_adjacency();
    measures();
}
