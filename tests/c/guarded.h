/* Buffers between pages that may not be touched. Include this before any system header. */
#ifndef SUPERPIX_TESTS_GUARDED_H
#define SUPERPIX_TESTS_GUARDED_H

#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "scene.h"

enum { UNWRITTEN = 0xA5, MOST_BUFFERS = 64 };

/* Only one end of a buffer can touch a guard page, so `at_both_ends` runs a test twice. */
static int flush_with_end;
static struct buffer {
    uint8_t *pages, *data;
    size_t pages_size, size;
    int is_output;
} buffers[MOST_BUFFERS];
static size_t buffer_count;

static inline size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static inline struct buffer *new_buffer(size_t size) {
    size_t page = page_size(), inner = (size / page + 1) * page;
    uint8_t *start = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && buffer_count < MOST_BUFFERS);
    uint8_t *pages = start + page, *data = pages + (flush_with_end ? inner - size : 0);
    CHECK(mprotect(pages, inner, PROT_READ | PROT_WRITE) == 0);
    buffers[buffer_count] = (struct buffer){pages, data, inner, size, 0};
    return &buffers[buffer_count++];
}

/* Frees all but the oldest `kept` buffers. */
static inline void free_buffers(size_t kept) {
    while (buffer_count > kept) {
        struct buffer *last = &buffers[--buffer_count];
        CHECK(munmap(last->pages - page_size(), last->pages_size + 2 * page_size()) == 0);
    }
}

static inline void *scratch(size_t size) { return new_buffer(size)->data; }

/* A read-only copy. */
static inline const void *input(const void *data, size_t size) {
    struct buffer *buffer = new_buffer(size);
    memcpy(buffer->data, data, size);
    CHECK(mprotect(buffer->pages, buffer->pages_size, PROT_READ) == 0);
    return buffer->data;
}

static inline const uint8_t *input_scene(int width, int height, int channels) {
    size_t size = (size_t)(width * height * channels);
    uint8_t *pixels = scratch(size);
    draw_scene(pixels, width, height, channels);
    return input(pixels, size);
}

/* A buffer that `clear_outputs` and `hash_outputs` cover. */
static inline void *output(size_t size) {
    struct buffer *buffer = new_buffer(size);
    buffer->is_output = 1;
    return memset(buffer->data, UNWRITTEN, size);
}

static inline uint32_t hash_outputs(void) {
    uint32_t hash = 0;
    for (size_t i = 0; i < buffer_count; i++)
        if (buffers[i].is_output) hash = 31 * hash + hash_bytes(buffers[i].data, buffers[i].size);
    return hash;
}

/* Returns the hash of outputs that nothing has written. */
static inline uint32_t clear_outputs(void) {
    for (size_t i = 0; i < buffer_count; i++)
        if (buffers[i].is_output) memset(buffers[i].data, UNWRITTEN, buffers[i].size);
    return hash_outputs();
}

static inline void at_both_ends(void (*test)(void)) {
    for (flush_with_end = 0; flush_with_end < 2; flush_with_end++) {
        size_t kept = buffer_count;
        test();
        free_buffers(kept);
    }
}

/* Runs `call`, an expression of `workspace`, `size` and `amount`, where `bytes` are needed. One
 * byte less is refused with no output written. Alignment and contents change no output. */
#define TRY_WORKSPACES(bytes, call)                                             \
    do {                                                                        \
        size_t kept = buffer_count, size = (bytes)-1, amount = 0;               \
        uint32_t cleared = clear_outputs(), first = 0;                          \
        uint8_t *workspace = scratch(size);                                     \
        GIVES(WORKSPACE_TOO_SMALL, call);                                       \
        CHECK(amount == (bytes));                                               \
        size = (bytes), workspace = NULL;                                       \
        GIVES(NULL_POINTER, call);                                              \
        CHECK(hash_outputs() == cleared);                                       \
        for (size_t shift = 0; shift < 3; shift++) {                            \
            workspace = (uint8_t *)scratch(size + shift) + shift;               \
            memset(workspace, shift == 0 ? 0 : shift == 1 ? 0xFF : 0x5B, size); \
            clear_outputs();                                                    \
            OK(call);                                                           \
            if (shift == 0) first = hash_outputs();                             \
            CHECK(hash_outputs() == first && first != cleared);                 \
        }                                                                       \
        free_buffers(kept);                                                     \
    } while (0)

#endif
