// Draws superpix's regions beside those of OpenCV's SLIC, with the time that each takes.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <opencv2/highgui.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <superpix/opencv.hpp>

namespace {

const char *const keys =
    "{help h  |             | Print this}"
    "{@input  |0            | An image, a video or the number of a camera}"
    "{count   |400          | The number of regions}"
    "{method  |0            | 0 fast, 1 accurate, 2 ergc, 3 cuts}"
    "{write   |             | Write pictures even if there is a display}"
    "{output  |superpix-    | How their names start}"
    "{frames  |100          | The most pictures to write}";

bool has_display() {
#if defined(_WIN32) || defined(__APPLE__)
    return true;
#else
    return std::getenv("DISPLAY") || std::getenv("WAYLAND_DISPLAY");
#endif
}

// Times `segment`, which returns labels, and draws them on a copy of the frame.
template <class Segment>
cv::Mat panel(const char *name, const cv::Mat &frame, Segment segment) {
    cv::TickMeter clock;
    clock.start();
    const cv::Mat labels = segment();
    clock.stop();
    const std::string caption = cv::format("%s: %zu regions, %.1f ms", name,
                                           superpix::label_map(labels).count, clock.getTimeMilli());
    std::cout << caption << '\n';

    cv::Mat picture = frame.clone();
    picture.setTo(cv::Scalar(0, 255, 255), superpix::boundary_mask(labels));
    cv::copyMakeBorder(picture, picture, 28, 0, 2, 2, cv::BORDER_CONSTANT);
    cv::putText(picture, caption, {6, 20}, cv::FONT_HERSHEY_SIMPLEX, 0.6, cv::Scalar::all(255), 1,
                cv::LINE_AA);
    return picture;
}

cv::Mat opencv_slic(const cv::Mat &frame, size_t count) {
    cv::Mat lab, labels;
    cv::cvtColor(frame, lab, cv::COLOR_BGR2Lab);
    const int step = cvRound(std::sqrt(double(frame.total()) / double(count)));
    auto slic = cv::ximgproc::createSuperpixelSLIC(
        lab, cv::ximgproc::SLIC, std::max(1, std::min({step, frame.cols, frame.rows})));
    slic->iterate(10);
    slic->enforceLabelConnectivity();
    slic->getLabels(labels);
    return labels;
}

const char *const window = "superpix";

void add_slider(const char *name, int least, int value, int most) {
    cv::createTrackbar(name, window, nullptr, most);
    cv::setTrackbarMin(name, window, least);
    cv::setTrackbarPos(name, window, value);
}

int run(const cv::CommandLineParser &arguments) {
    const auto input = arguments.get<std::string>("@input");
    const bool is_camera = input.find_first_not_of("0123456789") == std::string::npos;
    cv::VideoCapture video;
    cv::Mat frame;
    if (is_camera) video.open(std::stoi(input));
    else if (cv::haveImageReader(input)) frame = cv::imread(input);
    else video.open(input);
    if (frame.empty() && !video.read(frame)) throw std::runtime_error("cannot read " + input);

    superpix::Options options(arguments.get<int>("count"));
    options.method = arguments.get<int>("method");
    const bool writes = arguments.has("write") || !has_display();
    if (!writes) {
        cv::namedWindow(window);
        add_slider("count", 1, int(options.count), std::max(3000, int(options.count)));
        add_slider("compactness", 0, cvRound(100 * options.compactness), 100);
        add_slider("method", 0, options.method, SPX_METHOD_CUTS);
    }

    superpix::Workspace workspace;
    cv::Mat labels, both, next;
    for (int index = 1;; index++) {
        const cv::Mat ours = panel("superpix", frame, [&] {
            superpix::segment(superpix::describe(frame), options, workspace, labels);
            return labels;
        });
        const auto theirs = [&] { return opencv_slic(frame, options.count); };
        cv::hconcat(ours, panel("OpenCV SLIC", frame, theirs), both);
        const bool has_next = video.read(next);
        if (has_next) frame = next;

        if (writes) {
            const auto path = arguments.get<std::string>("output") + cv::format("%04d.png", index);
            if (!cv::imwrite(path, both)) throw std::runtime_error("cannot write " + path);
            std::cout << "wrote " << path << '\n';
            if (!has_next || index >= arguments.get<int>("frames")) return EXIT_SUCCESS;
        } else {
            cv::imshow(window, both);
            const int key = cv::waitKey(has_next ? 1 : 200);
            const bool closed = cv::getWindowProperty(window, cv::WND_PROP_AUTOSIZE) < 0;
            if (key == 'q' || key == '\x1B' || closed) return EXIT_SUCCESS;
            options.count = size_t(cv::getTrackbarPos("count", window));
            options.compactness = float(cv::getTrackbarPos("compactness", window)) / 100;
            options.method = cv::getTrackbarPos("method", window);
        }
    }
}

}  // namespace

int main(int argc, char **argv) try {
    const cv::CommandLineParser arguments(argc, argv, keys);
    if (!arguments.has("help")) return run(arguments);
    arguments.printMessage();
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
