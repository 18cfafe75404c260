// Times each call through C, C++ and OpenCV, for interfaces.py, which explains the arguments and
// the output. All three keep their buffers, but for the calls that return a Mat.
#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <functional>
#include <string>
#include <superpix/opencv.hpp>

using superpix::Result;
using Clock = std::chrono::steady_clock;
using Colour = std::array<uint8_t, 3>;

static constexpr size_t classes_count = 5, scribble_step = 97, regions_each_cluster = 10;

/// Reports the least time of each interface's call, taking turns.
static void race(const char *name, const std::array<std::function<void()>, 3> &calls) {
    const char *interfaces[] = {"C", "C++", "OpenCV"};
    std::array<Clock::duration, 3> least;
    least.fill(Clock::duration::max());
    // C++ goes first, and so sizes the buffers that C uses.
    calls[1]();
    const auto first = Clock::now();
    for (int runs = 0; Clock::now() - first < std::chrono::milliseconds(runs >= 3 ? 300 : 9000);
         runs++) {
        for (size_t index = 0; index < calls.size(); index++) {
            const auto start = Clock::now();
            calls[index]();
            least[index] = std::min(least[index], Clock::now() - start);
        }
    }
    for (size_t index = 0; index < calls.size(); index++)
        std::printf("%s %s %g\n", interfaces[index], name,
                    std::chrono::duration<double, std::milli>(least[index]).count());
}

/// For a call that takes a Mat's pointer as it is, so that OpenCV adds nothing to C++.
template <class Call>
static void plain(const char *name, std::function<void()> c, Call call) {
    race(name, {c, [&] { call().value(); }, [&] { call().value(); }});
}

static void check(spx_status status) { Result{status, 0}.value(); }

/// A C call whose workspace follows `inputs`.
template <class Function, class... Inputs>
static auto with_room(superpix::Workspace &workspace, Function function, Inputs... inputs) {
    return [&workspace, function, inputs...](auto... outputs) {
        check(function(inputs..., workspace.reserve(0), workspace.size(), outputs...));
    };
}

static void time_regions(const cv::Mat &samples, const cv::Mat &mat,
                         const std::vector<spx_merge> &merges) {
    const spx_label_map map = superpix::label_map(mat);
    const spx_hierarchy tree = {map.width,  map.height,    map.depth,
                                map.labels, merges.data(), merges.size()};
    const size_t channels = static_cast<size_t>(samples.channels()), pixels = mat.total();
    const spx_view values = superpix::view(samples, map, channels);
    superpix::Workspace room;
    std::vector<int32_t> mirrored, labels;
    superpix::hierarchy_cut(tree, classes_count, room, mirrored).value();
    for (int32_t *row = mirrored.data(); row < mirrored.data() + pixels; row += map.width)
        std::reverse(row, row + map.width);
    const spx_label_map classes = {mirrored.data(), map.width, map.height, map.depth,
                                   classes_count};

    // Through OpenCV, a call on a label map first describes the Mat.
    const auto on_map = [&](const char *name, std::function<void()> c, auto call) {
        race(name, {c, [&] { call(map).value(); },
                    [&] { call(superpix::label_map(mat, static_cast<int>(map.count))).value(); }});
    };
    using Map = const spx_label_map &;
    superpix::Statistics sums;
    on_map(
        "statistics",
        [&] {
            with_room(room, spx_statistics_with, &map, &values, channels)(
                sums.regions.data(), map.count, sums.means.data(), sums.variances.data(),
                sums.minima.data(), sums.maxima.data(), sums.means.size(), nullptr);
        },
        [&](Map given) { return superpix::statistics(given, room, sums, &values, channels); });
    std::vector<Colour> colours(map.count), picture;
    on_map(
        "paint",
        [&] {
            check(spx_paint(&map, colours.data(), 3 * map.count, 3, picture.data(), 3 * pixels,
                            nullptr));
        },
        [&](Map given) { return superpix::paint(given, colours, picture); });
    on_map(
        "majority",
        [&] { with_room(room, spx_majority, &map, &classes)(labels.data(), map.count, nullptr); },
        [&](Map given) { return superpix::majority(given, classes, room, labels); });
    on_map(
        "snap", [&] { with_room(room, spx_snap, &map, &classes)(labels.data(), pixels, nullptr); },
        [&](Map given) { return superpix::snap(given, classes, room, labels); });
    superpix::Adjacency borders;
    on_map(
        "adjacency",
        [&] {
            const spx_adjacency_arrays arrays = borders.arrays();
            with_room(room, spx_adjacency, &map, nullptr, size_t{0}, nullptr)(&arrays, nullptr);
        },
        [&](Map given) { return superpix::adjacency(given, room, borders); });
    std::vector<uint32_t> offsets, members;
    on_map(
        "members",
        [&] {
            check(spx_members(&map, offsets.data(), offsets.size(), members.data(), members.size(),
                              nullptr));
        },
        [&](Map given) { return superpix::members(given, offsets, members); });
    std::vector<uint8_t> mask;
    race("boundary_mask",
         {[&] { check(spx_boundary_mask(&map, SPX_OUTLINE_THIN, mask.data(), pixels, nullptr)); },
          [&] { superpix::boundary_mask(map, SPX_OUTLINE_THIN, mask).value(); },
          [&] { superpix::boundary_mask(mat); }});
    const Colour white = {255, 255, 255};
    on_map(
        "overlay",
        [&] {
            with_room(room, spx_overlay, &map, SPX_OUTLINE_THIN, &white, sizeof white)(
                picture.data(), 3 * pixels, 3 * map.width, nullptr);
        },
        [&](Map given) {
            return superpix::overlay(given, SPX_OUTLINE_THIN, white, room, picture.data(),
                                     3 * pixels, 3 * map.width);
        });
    std::vector<spx_ring> rings;
    std::vector<spx_point> points;
    if (map.depth == 1)
        on_map(
            "polygons",
            [&] {
                size_t point_count, ring_count;
                check(spx_polygon_max_sizes(&map, &point_count, &ring_count));
                rings.resize(ring_count);
                points.resize(point_count);
                with_room(room, spx_polygons, &map)(rings.data(), ring_count, points.data(),
                                                    point_count, nullptr);
            },
            [&](Map given) { return superpix::polygons(given, room, rings, points); });
    const superpix::Features features = {values, map.width, map.height, map.depth, channels};
    std::vector<float> pooled;
    on_map(
        "pool",
        [&] {
            with_room(room, spx_pool, &map, &values, map.width, map.height, map.depth, channels,
                      SPX_POOLING_MEAN)(pooled.data(), pooled.size(), nullptr);
        },
        [&](Map given) { return superpix::pool(given, features, SPX_POOLING_MEAN, room, pooled); });
    const spx_intrinsics camera = {500, 500, 0, 0};
    std::vector<spx_plane> planes;
    if (map.depth == 1)
        on_map(
            "planes",
            [&] {
                with_room(room, spx_planes, &map, &values, &camera)(planes.data(), map.count,
                                                                    nullptr);
            },
            [&](Map given) { return superpix::planes(given, values, camera, room, planes); });
    spx_agreement_scores agreement;
    on_map(
        "agreement",
        [&] { with_room(room, spx_agreement, &map, &classes, size_t{2})(&agreement, nullptr); },
        [&](Map given) { return superpix::agreement(given, classes, 2, room, agreement); });
    spx_regularity_scores regularity;
    on_map(
        "regularity", [&] { with_room(room, spx_regularity, &map)(&regularity, nullptr); },
        [&](Map given) { return superpix::regularity(given, room, regularity); });
    double explained;
    on_map(
        "explained_variation",
        [&] {
            with_room(room, spx_explained_variation, &map, &values, channels)(&explained, nullptr);
        },
        [&](Map given) {
            return superpix::explained_variation(given, values, channels, room, explained);
        });

    const auto fresh = [&] {
        labels.assign(map.labels, map.labels + pixels);
        return labels.data();
    };
    plain(
        "repair",
        [&] {
            with_room(room, spx_repair, fresh(), map.width, map.height, map.depth, size_t{0},
                      size_t{0})(nullptr);
        },
        [&] { return superpix::repair(fresh(), map.width, map.height, map.depth, 0, 0, room); });
    plain(
        "cut",
        [&] {
            with_room(room, spx_hierarchy_cut, &tree, classes_count)(labels.data(), pixels,
                                                                     nullptr);
        },
        [&] { return superpix::hierarchy_cut(tree, classes_count, room, labels); });
    std::vector<float> strengths;
    plain(
        "strength",
        [&] { with_room(room, spx_hierarchy_strength, &tree)(strengths.data(), pixels, nullptr); },
        [&] { return superpix::hierarchy_strength(tree, room, strengths); });
    const size_t x = map.width / 2, y = map.height / 2, z = map.depth / 2;
    std::vector<float> heights(map.count);
    plain(
        "nested",
        [&] {
            with_room(room, spx_hierarchy_nested, &tree, x, y, z)(
                labels.data(), pixels, heights.data(), map.count, nullptr);
        },
        [&] {
            return superpix::hierarchy_nested(tree, x, y, z, room, labels,
                                              {heights.data(), map.count});
        });
    std::vector<int32_t> markers(pixels, -1);
    for (size_t pixel = 0; pixel < pixels; pixel += scribble_step) markers[pixel] = mirrored[pixel];
    plain(
        "spread",
        [&] {
            with_room(room, spx_hierarchy_spread, &tree, markers.data(), pixels)(labels.data(),
                                                                                 pixels, nullptr);
        },
        [&] { return superpix::hierarchy_spread(tree, markers.data(), pixels, room, labels); });
    std::vector<float> means;
    for (const double mean : sums.means) means.push_back(static_cast<float>(mean));
    const spx_graph graph = {map.count,
                             borders.neighbours.size(),
                             channels,
                             borders.offsets.data(),
                             borders.neighbours.data(),
                             nullptr,
                             means.data()};
    const superpix::ClusterOptions clusters(map.count / regions_each_cluster);
    plain(
        "cluster",
        [&] {
            with_room(room, spx_cluster, &graph, &clusters)(labels.data(), map.count,
                                                            strengths.data(), map.count, nullptr);
        },
        [&] { return superpix::cluster(graph, clusters, room, labels, strengths); });
}

/// The calls on a picture beyond the methods.
static void time_picture(const cv::Mat &samples, const cv::Mat &mask, int count) {
    const spx_image image = superpix::describe(samples, mask);
    const superpix::Options fast(count), most(SPX_DEFAULT_MOST_OBJECTS, SPX_METHOD_ACCURATE);
    const size_t pixels = samples.total();
    superpix::Workspace room;
    superpix::VideoState state;
    std::vector<int32_t> labels;
    cv::Mat mat;
    race("video", {[&] {
                       with_room(room, spx_segment_frame, &image, &fast)(
                           state.data(), state.size(), labels.data(), pixels, nullptr, size_t{0},
                           nullptr);
                   },
                   [&] { superpix::segment_frame(image, fast, room, state, labels).value(); },
                   [&] { superpix::segment_frame(image, fast, room, state, mat); }});
    race(
        "objects",
        {[&] { with_room(room, spx_objects, &image, &most, 0.5f)(labels.data(), pixels, nullptr); },
         [&] { superpix::objects(image, most, 0.5, room, labels).value(); },
         [&] { superpix::objects(samples, 0.5, most, mask); }});
    std::vector<float> chances;
    plain(
        "edge_map",
        [&] {
            with_room(room, spx_edge_map, &image, &most)(SPX_EDGE_LAYOUT_PIXELS, chances.data(),
                                                         pixels, nullptr);
        },
        [&] { return superpix::edge_map(image, most, room, SPX_EDGE_LAYOUT_PIXELS, chances); });
}

/// Empty if the file is.
static cv::Mat read(const char *path, const std::vector<int> &sides, int type) {
    cv::Mat mat(sides, type);
    return std::ifstream(path, std::ios::binary).read(mat.ptr<char>(), mat.dataend - mat.data)
               ? mat
               : cv::Mat();
}

int main(int argument_count, char **arguments) {
    if (argument_count != 8) return 2;
    const auto number = [&](int index) { return std::stoi(arguments[index]); };
    std::vector<int> sides = {number(4), number(3)};
    if (number(5) > 1) sides.insert(sides.begin(), number(5));
    const cv::Mat given = read(arguments[1], sides, number(6) == 3 ? CV_8UC3 : CV_32FC(number(6)));
    const cv::Mat mask = read(arguments[2], sides, CV_8UC1), samples = given.clone();
    if (number(6) == 3) cv::mixChannels(given, samples, {0, 2, 1, 1, 2, 0});
    cv::setNumThreads(1);

    const spx_image image = superpix::describe(samples, mask);
    superpix::Workspace room;
    std::vector<int32_t> labels;
    superpix::Options options(number(7));
    for (const char *name : {"fast", "accurate", "ergc", "cuts"}) {
        if (superpix::workspace_size(image, options))
            race(name, {[&] {
                            with_room(room, spx_segment, &image, &options)(labels.data(),
                                                                           labels.size(), nullptr);
                        },
                        [&] { superpix::segment(image, options, room, labels).value(); },
                        [&] { superpix::segment(samples, options, mask); }});
        options.method++;
    }
    time_picture(samples, mask, number(7));
    std::vector<spx_merge> merges;
    options.method = SPX_METHOD_FAST;
    plain(
        "hierarchy",
        [&] {
            spx_extras extras;
            spx_extras_init(&extras, sizeof extras);
            extras.merges = merges.data();
            extras.merge_capacity = merges.size();
            with_room(room, spx_segment_with, &image, &options)(labels.data(), labels.size(),
                                                                &extras, nullptr);
        },
        [&] { return superpix::segment(image, options, room, labels, merges); });
    time_regions(samples, cv::Mat(sides, CV_32SC1, labels.data()), merges);
}
