// superpix/opencv.hpp against the real OpenCV.
#include "mats.hpp"

namespace {

void takes_colour_as_bgr_on_any_threads() {
    const cv::Mat bgr = scene(400, 300);
    cv::Mat rgb, bgra, expected(bgr.size(), CV_32SC1);
    cv::cvtColor(bgr, rgb, cv::COLOR_BGR2RGB);
    cv::cvtColor(bgr, bgra, cv::COLOR_BGR2BGRA);
    superpix::Workspace workspace;
    const superpix::Image image(rgb.data, 400, 300, 400 * 3, SPX_FORMAT_RGB);
    OK(superpix::segment(image, 400, workspace, {expected.ptr<int32_t>(), rgb.total()}).status);
    for (int threads : {0, 1, 3}) {
        cv::setNumThreads(threads);
        CHECK(same(superpix::segment(bgr, 400), expected));
        CHECK(same(superpix::segment(bgra, 400), expected));
    }

    cv::Mat labels;
    CHECK(superpix::segment(superpix::describe(bgr), 400, workspace, labels) == 400);
    const void *first = labels.data;
    superpix::segment(superpix::describe(rgb), 400, workspace, labels);
    CHECK(labels.data == first && !same(labels, expected));
}

void reads_regions_of_interest_in_place() {
    for (int depth : {CV_8U, CV_16U, CV_16S, CV_32F, CV_64F}) {
        for (int channels : {1, 2, 3, 4, 9}) {
            cv::Mat whole;
            scene(90, 70, channels).convertTo(whole, depth);
            const cv::Mat part = whole(cv::Rect(7, 5, 61, 43)), before = whole.clone();
            CHECK(superpix::describe(part).samples.data == part.data);
            const cv::Mat labels = superpix::segment(part, 15);
            check_regions(labels, part, 15);
            CHECK(same(labels, superpix::segment(part.clone(), 15)) && same(whole, before));
        }
    }
}

void takes_volumes_and_masks() {
    const cv::Mat whole = scene(30, 20 * 12, 1).reshape(1, {12, 20, 30});
    const cv::Mat part = whole(std::vector<cv::Range>{{1, 10}, {2, 19}, {3, 28}});
    const cv::Mat labels = superpix::segment(part, 10);
    check_regions(labels, part, 10);
    CHECK(same(labels, superpix::segment(part.clone(), 10)));
    const cv::Mat slice = whole(std::vector<cv::Range>{{4, 5}, {0, 20}, {0, 30}});
    check_regions(superpix::segment(slice, 10), slice, 10);

    cv::Mat canvas = cv::Mat::zeros(80, 100, CV_8UC1), mask = canvas(cv::Rect(5, 5, 90, 70));
    cv::circle(mask, {40, 30}, 25, 1, cv::FILLED);
    CHECK(same(superpix::segment(scene(90, 70), 8, mask) == -1, mask == 0));
}

void finds_objects() {
    cv::Mat bgr(120, 160, CV_8UC3, cv::Scalar(200, 110, 40)),
        left = cv::Mat::zeros(120, 160, CV_8UC1);
    left.colRange(0, 70) = 255;
    bgr.setTo(cv::Scalar(20, 60, 200), left);
    const cv::Mat labels = superpix::objects(bgr);
    check_regions(labels, bgr, 2);
    CHECK(same(labels == labels.at<int32_t>(0, 0), left));
    CHECK(same(superpix::objects(bgr, 0.5, 400, left) == 0, left));
}

void follows_a_video() {
    const cv::Mat wide = scene(130, 90);
    superpix::Workspace workspace;
    superpix::VideoState state;
    cv::Mat labels;
    std::vector<uint8_t> renewed;
    for (int left = 0; left < 3; left++) {
        const cv::Mat frame = wide.colRange(left, left + 120);
        superpix::segment_frame(superpix::describe(frame), 30, workspace, state, labels, renewed);
        check_regions(labels, frame, 30);
        CHECK((cv::countNonZero(renewed) == 30) == (left == 0));
    }
}

void names_what_it_refuses() {
    const cv::Mat bgr = scene(20, 10);
    const auto refuses = [](spx_status status, const cv::Mat &image, int count) {
        return raises(spx_status_message(status), [&] { superpix::segment(image, count); });
    };
    CHECK(refuses(SPX_STATUS_EMPTY_IMAGE, cv::Mat(), 4));
    CHECK(refuses(SPX_STATUS_COUNT, bgr, -4));
    CHECK(refuses(SPX_STATUS_SAMPLE, cv::Mat::zeros(4, 4, CV_32SC1), 4));
    CHECK(raises("volumes", [] { superpix::segment(cv::Mat(std::vector(4, 2), CV_8UC1), 2); }));
    CHECK(raises("mask", [&] { superpix::segment(bgr, 4, scene(10, 20, 1)); }));
    CHECK(raises("mask", [&] { superpix::segment(bgr, 4, bgr); }));
    const cv::Mat small(5, 20, CV_16UC1), labels = superpix::segment(bgr, 4);
    CHECK(
        raises("size of the depth map", [&] { superpix::segment(bgr, 4, cv::noArray(), small); }));
    CHECK(raises("depth map has 3", [&] { superpix::describe(bgr, {}, bgr); }));
    CHECK(raises("20x5x1", [&] { superpix::view(small, superpix::describe(bgr)); }));
    CHECK(raises("3 channels", [&] { superpix::view(bgr, superpix::label_map(labels), 4); }));
    CHECK(raises("depth map", [&] { superpix::planes(labels, small, {1, 1, 0, 0}); }));
    CHECK(raises("depth map", [&] { superpix::mask_missing_depth(labels, small); }));
    CHECK(raises("3/2", [] { superpix::describe(scene(20, 10, 1), SPX_FORMAT_NV12); }));
    CHECK(raises("continuous",
                 [] { superpix::describe(scene(20, 9, 1).colRange(0, 8), SPX_FORMAT_I420); }));
}

cv::Mat labels_of(const spx_image &image) {
    superpix::Workspace workspace;
    cv::Mat labels;
    superpix::segment(image, 30, workspace, labels);
    return labels;
}

void takes_opencv_s_camera_formats() {
    const cv::Mat bgr = scene(96, 64);
    cv::Mat i420, rgb565, pairs, p010;
    cv::cvtColor(bgr, i420, cv::COLOR_BGR2YUV_I420);
    const cv::Mat expected = labels_of(superpix::Image(i420.data, 96, 64, 96, SPX_FORMAT_I420));
    CHECK(same(labels_of(superpix::describe(i420, SPX_FORMAT_I420)), expected));

    cv::Mat padded = cv::Mat::zeros(96, 100, CV_8UC1), nv12 = padded.colRange(2, 98);
    i420.rowRange(0, 64).copyTo(nv12.rowRange(0, 64));
    cv::transpose(i420.rowRange(64, 96).reshape(1, 2), pairs);
    pairs.reshape(1, 32).copyTo(nv12.rowRange(64, 96));
    CHECK(same(labels_of(superpix::describe(nv12, SPX_FORMAT_NV12)), expected));
    CHECK(same(labels_of(superpix::describe(nv12, SPX_FORMAT_NV12_FULL)),
               labels_of(superpix::describe(i420, SPX_FORMAT_I420_FULL))));
    nv12.convertTo(p010, CV_16U, 256);
    CHECK(same(labels_of(superpix::describe(p010, SPX_FORMAT_P010)),
               labels_of(superpix::Image(p010.ptr<uint16_t>(), 96, 64, 0, SPX_FORMAT_P010))));

    cv::cvtColor(bgr, rgb565, cv::COLOR_BGR2BGR565);
    CHECK(same(labels_of(superpix::describe(rgb565, SPX_FORMAT_RGB565)),
               labels_of(superpix::Image(rgb565.data, 96, 64, 0, SPX_FORMAT_RGB565))));
}

void a_fourth_channel_counts_unless_it_is_called_alpha() {
    cv::Mat icon = cv::Mat::zeros(64, 96, CV_8UC4);
    const cv::Mat flat = superpix::segment(icon, 30);
    icon.colRange(0, 41) = cv::Scalar(0, 0, 0, 255);
    const cv::Mat labels = superpix::segment(icon, 30);
    CHECK(cv::countNonZero(labels.col(40) == labels.col(41)) == 0);
    CHECK(same(labels_of(superpix::describe(icon, SPX_FORMAT_BGRA)), flat));
}

void goes_from_depth_to_planes() {
    cv::Mat depth(64, 96, CV_16UC1, 900);
    depth.colRange(0, 41) = 600;
    depth.row(9) = 0;
    const cv::Mat grey(64, 96, CV_8UC3, cv::Scalar::all(128));
    const cv::Mat labels =
        superpix::segment(grey, superpix::Options::with_region_size(16), cv::noArray(), depth);
    CHECK(same(superpix::mask_missing_depth(labels, depth) == -1, depth == 0));
    CHECK(same(superpix::mask_nodata(labels, depth, 600) == -1, depth == 600));
    const auto camera = superpix::intrinsics(cv::Matx33d(90, 0, 48, 0, 91, 32, 0, 0, 1));
    CHECK(camera.fx == 90 && camera.fy == 91 && camera.cx == 48 && camera.cy == 32);
    const std::vector<spx_plane> planes = superpix::planes(labels, depth, camera);
    CHECK(planes.size() == 24);
    for (size_t region = 0; region < planes.size(); region++) {
        const spx_plane &plane = planes[region];
        const cv::Rect box = cv::boundingRect((labels == static_cast<int>(region)) & (depth > 0));
        const bool is_line = box.width == 1 || box.height == 1;
        CHECK(plane.normal[2] == (is_line ? 0 : -1) && plane.error == 0);
        CHECK(plane.centroid[2] == (box.x < 41 ? 600 : 900));
    }
}

}  // namespace

int main() {
    takes_colour_as_bgr_on_any_threads();
    reads_regions_of_interest_in_place();
    takes_volumes_and_masks();
    finds_objects();
    follows_a_video();
    names_what_it_refuses();
    takes_opencv_s_camera_formats();
    a_fourth_channel_counts_unless_it_is_called_alpha();
    goes_from_depth_to_planes();
}
