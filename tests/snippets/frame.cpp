// What the docs' C++ blocks may take as given.
#include <superpix.hpp>

#include "scene.h"
/* INCLUDES */

int main() {
    const size_t width = 320, height = 240, row_stride = 3 * width;
    static uint8_t pixels[height * row_stride];
    draw_scene(pixels, width, height, 3);
    /* BLOCKS */
}
