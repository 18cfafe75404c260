// Segments frames of a moving disc on a thread pool, and finds the disc from its regions.
#include <cstdio>
#include <superpix.hpp>

int main() {
    constexpr int width = 640, height = 480;
    std::vector<uint8_t> pixels(width * height);
    const superpix::Image image(pixels.data(), width, height, width, SPX_FORMAT_PLAIN);

    superpix::ThreadPool pool;
    superpix::Options options(200);
    pool.attach(options);

    // These grow during the first frame, and nothing is allocated after it.
    superpix::Workspace workspace;
    std::vector<int32_t> labels;
    superpix::Statistics found;

    for (int centre = 200; centre <= 400; centre += 100) {
        uint8_t *pixel = pixels.data();
        for (int y = -height / 2; y < height / 2; y++)
            for (int x = -centre; x < width - centre; x++)
                *pixel++ = x * x + y * y < 100 * 100 ? 220 : 40;

        const size_t count = superpix::segment(image, options, workspace, labels).value();
        const spx_label_map map = {labels.data(), width, height, 1, count};
        superpix::statistics(map, workspace, found, &image.samples, 1).value();

        double area = 0, moment = 0;
        for (size_t i = 0; i < count; i++) {
            if (found.means[i] < 128) continue;
            area += double(found.regions[i].area);
            moment += double(found.regions[i].area) * found.regions[i].centroid[0];
        }
        std::printf("%zu regions; the bright ones cover %.0f pixels around x = %.1f\n", count, area,
                    moment / area);
    }
}
