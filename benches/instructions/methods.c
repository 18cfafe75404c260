/* Runs each method once on a photo, for instructions.py to count. */
#include <superpix.h>

#include "photo.h"

static uint8_t workspace[3500000];
static int32_t labels[WIDTH * HEIGHT];

/* Its address in QEMU's trace parts the methods. */
__attribute__((noipa)) void mark(void) {}

int main(void) {
    spx_image image;
    spx_options options;
    spx_image_init(&image, sizeof image, photo, WIDTH, HEIGHT, 0, SPX_FORMAT_RGB);
    spx_options_init(&options, sizeof options, COUNT);
    for (options.method = 0; options.method <= SPX_METHOD_CUTS; options.method++) {
        mark();
        if (spx_segment(&image, &options, workspace, sizeof workspace, labels, WIDTH * HEIGHT,
                        NULL))
            return 1;
    }
    mark();
    return 0;
}
