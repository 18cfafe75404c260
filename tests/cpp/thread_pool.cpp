// The pool runs each task once, can be shared, and changes no label.
#include <atomic>
#include <superpix.hpp>

#include "../c/check.h"
#include "../c/scene.h"

namespace {

void runs_each_task_once(size_t threads) {
    superpix::ThreadPool pool(threads);
    superpix::Options options(1);
    pool.attach(options);
    CHECK(options.threads == std::max<size_t>(threads, 1));
    const spx_task tally = [](void *runs, size_t index) { static_cast<int *>(runs)[index]++; };
    for (size_t count = 0; count < 50; count++) {
        std::vector<int> runs(count);
        options.parallel_for(options.parallel_user, count, tally, runs.data());
        CHECK(runs == std::vector<int>(count, 1));
    }
}

// No task ends until all have begun, which one thread could not bring about.
void runs_tasks_at_once() {
    superpix::ThreadPool pool(3);
    superpix::Options options(1);
    pool.attach(options);
    std::atomic<int> begun{0};
    const spx_task meet = [](void *context, size_t) {
        auto &arrivals = *static_cast<std::atomic<int> *>(context);
        for (arrivals++; arrivals < 3;) std::this_thread::yield();
    };
    options.parallel_for(options.parallel_user, 3, meet, &begun);
    CHECK(begun == 3);
}

void serves_two_callers() {
    std::vector<uint8_t> scene(400 * 300 * 3);
    draw_scene(scene.data(), 400, 300, 3);
    const superpix::Image image(scene.data(), 400, 300, 400 * 3, SPX_FORMAT_RGB);
    superpix::Options options(600);
    const auto segment = [&](std::vector<int32_t> &labels) {
        superpix::Workspace workspace;
        OK(superpix::segment(image, options, workspace, labels).status);
    };
    std::vector<int32_t> alone, first, second;
    segment(alone);

    superpix::ThreadPool pool(4);
    pool.attach(options);
    std::thread other([&] { segment(first); });
    segment(second);
    other.join();
    CHECK(first == alone && second == alone);
}

}  // namespace

int main() {
    for (size_t threads = 0; threads < 5; threads++) runs_each_task_once(threads);
    runs_tasks_at_once();
    serves_two_callers();
}
