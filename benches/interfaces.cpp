// Times each method through C, C++ and OpenCV on a file of packed RGB bytes, and prints the
// least milliseconds, a line for each interface: interfaces FILE WIDTH HEIGHT COUNT
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <superpix/opencv.hpp>

template <class Call>
static void time_methods(superpix::Options &options, Call call) {
    using Clock = std::chrono::steady_clock;
    for (options.method = SPX_METHOD_FAST; options.method <= SPX_METHOD_CUTS; options.method++) {
        auto least = Clock::duration::max();
        for (const auto first = Clock::now();
             Clock::now() - first < std::chrono::milliseconds(500);) {
            const auto start = Clock::now();
            call();
            least = std::min(least, Clock::now() - start);
        }
        std::printf("%g ", std::chrono::duration<double, std::milli>(least).count());
    }
    std::printf("\n");
}

int main(int count, char **arguments) {
    if (count != 5) return 2;
    cv::setNumThreads(1);
    cv::Mat rgb(std::stoi(arguments[3]), std::stoi(arguments[2]), CV_8UC3),
        bgr(rgb.size(), CV_8UC3);
    std::ifstream(arguments[1], std::ios::binary).read(rgb.ptr<char>(), rgb.dataend - rgb.data);
    cv::mixChannels(rgb, bgr, {0, 2, 1, 1, 2, 0});
    const spx_image image = superpix::describe(bgr);
    superpix::Options options(std::stoul(arguments[4]));
    std::vector<int32_t> labels(bgr.total());
    std::vector<char> bytes;
    superpix::Workspace workspace;

    time_methods(options, [&] {
        size_t size;
        spx_workspace_size(&image, &options, &size);
        bytes.resize(size);
        spx_segment(&image, &options, bytes.data(), size, labels.data(), labels.size(), nullptr);
    });
    time_methods(options, [&] { superpix::segment(image, options, workspace, labels).value(); });
    time_methods(options, [&] { superpix::segment(bgr, options); });
}
