/* Threads, progress and cancellation. */
#include "guarded.h"

#include <limits.h>
#include <pthread.h>

enum { WIDTH = 400, HEIGHT = 300, PIXELS = WIDTH * HEIGHT, THREADS = 3 };

/* The promised 64 KiB, and a page for the thread itself. */
enum { STACK = 68 << 10 };

static spx_image image;

struct job {
    spx_task task;
    void *context;
    size_t index;
};

static void *run_job(void *argument) {
    struct job *job = argument;
    job->task(job->context, job->index);
    return NULL;
}

static void on_threads(void *user, size_t count, spx_task task, void *context) {
    pthread_t threads[THREADS];
    struct job jobs[THREADS];
    CHECK(count <= THREADS);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (struct job){task, context, i};
        CHECK(pthread_create(&threads[i], NULL, run_job, &jobs[i]) == 0);
    }
    for (size_t i = 0; i < count; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    ++*(size_t *)user;
}

static void backwards(void *user, size_t count, spx_task task, void *context) {
    while (count > 0) task(context, --count);
    ++*(size_t *)user;
}

/* It has no lock, so that a race detector sees any two calls that overlap. */
struct watcher {
    size_t polls, cancel_at;
    float done;
};

static int32_t watch(void *user, float done) {
    struct watcher *watcher = user;
    CHECK(done >= 0 && done <= 1 && watcher->polls < watcher->cancel_at);
    watcher->done = done;
    return ++watcher->polls == watcher->cancel_at;
}

struct run {
    spx_options options;
    spx_status status;
    uint32_t hash;
};

/* The workspace is left uninitialised, so that valgrind sees any use of its contents. */
static void *segment(void *argument) {
    struct run *run = argument;
    size_t bytes;
    OK(spx_workspace_size(&image, &run->options, &bytes));
    void *workspace = malloc(bytes);
    int32_t *labels = calloc(PIXELS, sizeof *labels);
    run->status = spx_segment(&image, &run->options, workspace, bytes, labels, PIXELS, NULL);
    run->hash = hash_bytes(labels, PIXELS * sizeof *labels);
    free(workspace);
    free(labels);
    return NULL;
}

static void try_method(int32_t method) {
    struct run alone, beside;
    OK(spx_options_init(&alone.options, sizeof alone.options, 600));
    alone.options.method = method;
    beside = alone;
    pthread_t thread;
    pthread_attr_t small_stack;
    CHECK(pthread_attr_init(&small_stack) == 0);
    CHECK(pthread_attr_setstacksize(&small_stack,
                                    STACK < PTHREAD_STACK_MIN ? PTHREAD_STACK_MIN : STACK) == 0);
    CHECK(pthread_create(&thread, &small_stack, segment, &beside) == 0);
    segment(&alone);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(alone.status == SPX_STATUS_OK && beside.status == SPX_STATUS_OK);
    CHECK(beside.hash == alone.hash);

    const spx_parallel_for pools[] = {backwards, on_threads};
    struct watcher watcher;
    struct run shared = alone;
    size_t loops;
    shared.options.threads = THREADS;
    shared.options.parallel_user = &loops;
    shared.options.progress = watch;
    shared.options.progress_user = &watcher;
    for (size_t i = 0; i < 2; i++) {
        shared.options.parallel_for = pools[i];
        watcher = (struct watcher){0, SIZE_MAX, 0};
        loops = 0;
        segment(&shared);
        OK(shared.status);
        CHECK(shared.hash == alone.hash && loops > 0 && watcher.polls > 2 && watcher.done > 0.5f);
    }

    const size_t stops[] = {1, watcher.polls / 2};
    for (size_t i = 0; i < 2; i++) {
        watcher = (struct watcher){0, stops[i], 0};
        segment(&shared);
        GIVES(CANCELLED, shared.status);
    }
}

int main(void) {
    OK(spx_image_init(&image, sizeof image, input_scene(WIDTH, HEIGHT, 3), WIDTH, HEIGHT, 3 * WIDTH,
                      SPX_FORMAT_RGB));
    for (int32_t method = 0; method <= SPX_METHOD_CUTS; method++) try_method(method);
}
