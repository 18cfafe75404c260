// Nothing is allocated after the first frame.
#include <atomic>
#include <superpix.hpp>

#include "../c/check.h"
#include "../c/scene.h"

static std::atomic<size_t> allocations{0};

// GCC warns of a mismatch if it sees through these to malloc and free.
[[gnu::noinline]] void *operator new(size_t size) {
    allocations++;
    void *memory = malloc(size + 1);
    CHECK(memory != nullptr);
    return memory;
}
void *operator new[](size_t size) { return operator new(size); }
[[gnu::noinline]] void operator delete(void *memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept { free(memory); }
[[gnu::noinline]] void operator delete[](void *memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete[](void *memory, size_t) noexcept { free(memory); }

int main() {
    constexpr size_t width = 400, height = 300;
    std::vector<uint8_t> scene(width * (height + 30) * 3);
    draw_scene(scene.data(), width, height + 30, 3);
    superpix::ThreadPool pool(3);
    superpix::Options options(600);
    pool.attach(options);
    superpix::Workspace workspace;
    std::vector<int32_t> labels;
    std::vector<spx_merge> merges;
    superpix::Statistics statistics;
    superpix::Adjacency adjacency;

    for (size_t top = 0; top <= 30; top += 10) {
        allocations = 0;
        const superpix::Image image(&scene[top * width * 3], width, height, width * 3,
                                    SPX_FORMAT_RGB);
        const size_t count = superpix::segment(image, options, workspace, labels, merges).value();
        const spx_label_map map = {labels.data(), width, height, 1, count};
        OK(superpix::statistics(map, workspace, statistics, &image.samples, 3).status);
        OK(superpix::adjacency(map, workspace, adjacency, &image.samples, 3).status);
        CHECK((allocations > 0) == (top == 0));
    }
}
