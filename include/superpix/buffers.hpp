// The memory that calls work in and write to.
#ifndef SUPERPIX_BUFFERS_HPP
#define SUPERPIX_BUFFERS_HPP

#include <memory>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "result.hpp"

namespace superpix {

namespace detail {

template <class Shaped>
size_t pixels(const Shaped &shaped) {
    return shaped.width * shaped.height * shaped.depth;
}

/// Calls a size function on a map. Bad maps stop here, before anything is allocated for them.
template <class Function, class... Arguments>
Result size_for(Function function, const spx_label_map &map, Arguments... arguments) {
    const Result bytes = call(function, &map, arguments...);
    return bytes && !map.labels ? Result{SPX_STATUS_NULL_POINTER} : bytes;
}

/// Likewise for a call with no workspace. Any size function would check the shape and the count.
inline Result check(const spx_label_map &map) { return size_for(spx_overlay_workspace_size, map); }

/// For a new buffer: mapping a large one in small pages takes longer than segmenting.
inline void prefer_huge_pages([[maybe_unused]] void *data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr size_t huge_page = 2 << 20;
    if (std::align(huge_page, 2 * huge_page, data, bytes))
        madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace detail

/// Scratch for any call, one at a time. It only grows, so a repeated call allocates nothing.
class Workspace {
public:
    /// Makes room for so many bytes.
    void *reserve(size_t bytes) {
        if (bytes > size()) {
            data_.reset();
            data_.reset(new unsigned char[bytes]);
            size_ = bytes;
            detail::prefer_huge_pages(data_.get(), bytes);
        }
        return data_.get();
    }

    size_t size() const { return data_ ? size_ : 0; }

private:
    std::unique_ptr<unsigned char[]> data_;
    size_t size_ = 0;
};

/// Where a call writes an array: a vector, which it resizes, or `{pointer, capacity}`. An optional
/// output is left out by `{}`.
template <class T>
class Output {
public:
    Output() = default;
    Output(std::vector<T> &vector) : vector_(&vector) {}
    Output(T *data, size_t capacity) : data_(data), capacity_(capacity) {}

    /// Gives a vector this length.
    void fit(size_t length) {
        if (vector_) vector_->resize(length);
    }

    T *data() const { return vector_ ? vector_->data() : data_; }
    size_t capacity() const { return vector_ ? vector_->size() : capacity_; }

private:
    std::vector<T> *vector_ = nullptr;
    T *data_ = nullptr;
    size_t capacity_ = 0;
};

}  // namespace superpix

#endif
