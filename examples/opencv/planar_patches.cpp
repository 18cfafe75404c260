// From a colour picture and its depth map to planar patches, and a picture of their normals.
#include <cstdlib>
#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <superpix/opencv.hpp>

namespace {

const char *const keys =
    "{help h  |            | Print this}"
    "{@colour |<none>      | A picture}"
    "{@depth  |<none>      | Its depth map, registered to it, with 0 for no reading}"
    "{@output |normals.png | The picture to write}"
    "{count   |400         | The number of regions}"
    "{fx      |525         | The focal length along x, in pixels}"
    "{fy      |525         | Likewise along y}"
    "{cx      |319.5       | The principal point's x}"
    "{cy      |239.5       | Likewise its y}"
    "{error   |0.01        | The most plane error of a patch, as a share of its distance}";

cv::Mat read(const std::string &path, cv::ImreadModes mode) {
    const cv::Mat picture = cv::imread(path, mode);
    if (picture.empty()) throw std::runtime_error("cannot read " + path);
    return picture;
}

// Too few readings fit any plane well.
bool is_planar(const spx_plane &plane, double most_error) {
    const bool has_normal = cv::Vec3d(plane.normal) != cv::Vec3d();
    return has_normal && plane.readings >= 50 && plane.error <= most_error * plane.centroid[2];
}

// Red faces right, green up and blue the camera.
cv::Vec3b colour_of(const spx_plane &plane) {
    const cv::Vec3d bgr(-plane.normal[2], -plane.normal[1], plane.normal[0]);
    return 127.5 * (bgr + cv::Vec3d::all(1));
}

void run(const cv::CommandLineParser &arguments) {
    const cv::Mat bgr = read(arguments.get<std::string>("@colour"), cv::IMREAD_COLOR);
    const cv::Mat depth = read(arguments.get<std::string>("@depth"), cv::IMREAD_ANYDEPTH);
    const spx_intrinsics camera = {arguments.get<double>("fx"), arguments.get<double>("fy"),
                                   arguments.get<double>("cx"), arguments.get<double>("cy")};
    const int count = arguments.get<int>("count");
    const double most_error = arguments.get<double>("error");
    if (!arguments.check()) throw std::runtime_error("an option is not a number");

    const cv::Mat labels = superpix::segment(bgr, count, cv::noArray(), depth);
    const std::vector<spx_plane> planes = superpix::planes(labels, depth, camera);

    std::vector<cv::Vec3b> colours;
    size_t patches = 0;
    for (const spx_plane &plane : planes) {
        const bool is_patch = is_planar(plane, most_error);
        colours.push_back(is_patch ? colour_of(plane) : cv::Vec3b::all(64));
        patches += is_patch;
    }
    cv::Mat normals = cv::Mat::zeros(labels.size(), CV_8UC3), outlined = bgr.clone(), both;
    const cv::Mat with_readings = superpix::mask_missing_depth(labels, depth);
    superpix::paint(superpix::label_map(with_readings, int(planes.size())), colours,
                    {normals.ptr<cv::Vec3b>(), normals.total()})
        .value();
    outlined.setTo(cv::Scalar(0, 255, 255), superpix::boundary_mask(labels));
    cv::hconcat(outlined, normals, both);

    const auto path = arguments.get<std::string>("@output");
    if (!cv::imwrite(path, both)) throw std::runtime_error("cannot write " + path);
    std::cout << patches << " of " << planes.size() << " regions are planar; wrote " << path
              << '\n';
}

}  // namespace

int main(int argc, char **argv) try {
    const cv::CommandLineParser arguments(argc, argv, keys);
    if (arguments.has("help") || !arguments.has("@depth")) {
        arguments.printMessage();
        return arguments.has("help") ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    run(arguments);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
