// Threads for the parallel-for callback.
#ifndef SUPERPIX_THREAD_POOL_HPP
#define SUPERPIX_THREAD_POOL_HPP

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "../superpix.h"
#include "standard.hpp"

namespace superpix {

/// It allocates only when it is made. Calls that share a pool take turns.
class ThreadPool {
public:
    /// The calling thread is one of the `threads`.
    explicit ThreadPool(size_t threads = std::thread::hardware_concurrency())
        : ThreadPool(Empty{}) {
        while (size() < std::min<size_t>(threads, SPX_MAX_THREADS))
            workers_.emplace_back([this] { serve(); });
    }

    ~ThreadPool() {
        {
            std::lock_guard<std::mutex> lock(mutex_);
            closing_ = true;
        }
        posted_.notify_all();
        for (std::thread &worker : workers_) worker.join();
    }

    size_t size() const { return workers_.size() + 1; }

    /// Makes calls with these options run on the pool, which must outlive them.
    void attach(spx_options &options) {
        options.threads = size();
        options.parallel_user = this;
        options.parallel_for = [](void *pool, size_t count, spx_task task, void *context) noexcept {
            static_cast<ThreadPool *>(pool)->run(count, task, context);
        };
    }

private:
    // Delegating to this has the destructor run if a thread cannot be started.
    struct Empty {};
    explicit ThreadPool(Empty) {}

    void run(size_t count, spx_task task, void *context) {
        std::lock_guard<std::mutex> turn(turn_);
        std::unique_lock<std::mutex> lock(mutex_);
        task_ = task;
        context_ = context;
        unclaimed_ = unfinished_ = count;
        posted_.notify_all();
        work(lock);
        finished_.wait(lock, [this] { return unfinished_ == 0; });
    }

    void serve() {
        std::unique_lock<std::mutex> lock(mutex_);
        while (!closing_) {
            work(lock);
            posted_.wait(lock, [this] { return closing_ || unclaimed_ > 0; });
        }
    }

    void work(std::unique_lock<std::mutex> &lock) {
        while (unclaimed_ > 0) {
            const size_t index = --unclaimed_;
            lock.unlock();
            task_(context_, index);
            lock.lock();
            if (--unfinished_ == 0) finished_.notify_one();
        }
    }

    std::mutex turn_, mutex_;
    std::condition_variable posted_, finished_;
    spx_task task_ = nullptr;
    void *context_ = nullptr;
    size_t unclaimed_ = 0, unfinished_ = 0;
    bool closing_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace superpix

#endif
