/* What the docs' C blocks may take as given. Any call that fails ends the program. */
#include <string.h>

#include "check.h"
#include "scene.h"
/* INCLUDES */

static spx_status succeeded(spx_status status, int line) {
    check_status(status, SPX_STATUS_OK, "a call", __FILE__, line);
    return status;
}

#include "checked_calls.h"

int main(void) {
    size_t width = 320, height = 240, row_stride = 3 * width, workspace_size = 64 << 20, count;
    uint8_t *pixels = malloc(height * row_stride);
    int32_t *labels = malloc(width * height * sizeof *labels);
    void *workspace = malloc(workspace_size);
    spx_image image;
    spx_options options;
    draw_scene(pixels, width, height, 3);
    spx_image_init(&image, sizeof image, pixels, width, height, row_stride, SPX_FORMAT_RGB);
    spx_options_init(&options, sizeof options, 400);
    spx_segment(&image, &options, workspace, workspace_size, labels, width * height, &count);
    /* BLOCKS */
}
