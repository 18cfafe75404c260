/* A test picture made of integers alone, so that it is the same on every target. */
#ifndef SUPERPIX_TESTS_SCENE_H
#define SUPERPIX_TESTS_SCENE_H

#include <stddef.h>
#include <stdint.h>

/* Draws slanted bands, a disc and some noise, as packed 8-bit channels. */
static inline void draw_scene(uint8_t *pixels, int width, int height, int channels) {
    uint32_t noise = 1;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int dx = x - width / 2, dy = y - height / 2;
            int patch = 9 * (dx * dx + dy * dy) < height * height ? 1000 : (3 * x + y) / 67;
            for (int channel = 0; channel < channels; channel++) {
                noise = noise * 1664525u + 1013904223u;
                *pixels++ = (uint8_t)((patch + 1) * (83 + 46 * channel) % 240 + (int)(noise >> 28));
            }
        }
    }
}

/* FNV-1a. */
static inline uint32_t hash_bytes(const void *data, size_t size) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619u;
    return hash;
}

#endif
