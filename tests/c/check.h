/* Assertions for the C and C++ tests, which NDEBUG does not remove. */
#ifndef SUPERPIX_TESTS_CHECK_H
#define SUPERPIX_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <superpix.h>

#define CHECK(condition) check_that(condition, #condition, "is false", __FILE__, __LINE__)
#define GIVES(status, call) check_status(call, SPX_STATUS_##status, #call, __FILE__, __LINE__)
#define OK(call) GIVES(OK, call)

static inline void check_that(int holds, const char *what, const char *why, const char *file,
                              int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, why);
    exit(EXIT_FAILURE);
}

static inline void check_status(spx_status given, spx_status wanted, const char *call,
                                const char *file, int line) {
    check_that(given == wanted, call, spx_status_message(given), file, line);
}

/* Each label below `count` is in use, and there is no other. */
static inline void check_labels(const int32_t *labels, size_t length, size_t count) {
    char *used = (char *)calloc(count, 1);
    CHECK(used != NULL);
    for (size_t i = 0; i < length; i++) {
        CHECK(labels[i] >= 0 && (size_t)labels[i] < count);
        used[labels[i]] = 1;
    }
    for (size_t label = 0; label < count; label++) CHECK(used[label]);
    free(used);
}

#endif
