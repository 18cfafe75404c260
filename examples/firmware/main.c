/* Segments a camera frame with no heap, and fails if that takes more than its budget. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <superpix.h>

#include "board.h"
#include "frame_workspace.h"

enum { KIB = 1024 };

static uint16_t frame[HEIGHT][WIDTH];
static int32_t labels[HEIGHT * WIDTH];
static uint8_t workspace[FRAME_WORKSPACE];

/* Stands in for the camera: an orange ball before a shaded sky and a lawn. */
static void capture(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int ball = (x - 70) * (x - 70) + (y - 65) * (y - 65)<30 * 30, lawn = y> 90 - x / 8;
            frame[y][x] = (uint16_t)(ball ? 0xFC00 : lawn ? 0x2404 : 0x441F + (y / 4 << 5));
        }
    }
}

static int within(const char *what, size_t amount, size_t budget) {
    char line[64];
    utoa(amount, strchr(strcpy(line, what), '\0'), 10);
    puts(amount <= budget ? line : strcat(line, ", over budget"));
    return amount <= budget;
}

int main(void) {
    spx_image image;
    spx_options options;
    size_t count = 0;
    capture();
    spx_image_init(&image, sizeof image, frame, WIDTH, HEIGHT, sizeof *frame, SPX_FORMAT_RGB565);
    spx_options_init(&options, sizeof options, COUNT);
    spx_status status =
        spx_segment(&image, &options, workspace, sizeof workspace, labels, WIDTH * HEIGHT, &count);
    puts(spx_status_message(status));

    int good = status == SPX_STATUS_OK && count == COUNT;
    good &= within("regions: ", count, COUNT);
    good &= within("bytes of flash: ", board_library_size(), 72 * KIB);
    good &= within("bytes of workspace and labels: ", sizeof workspace + sizeof labels, 192 * KIB);
    good &= within("bytes of stack: ", board_stack_used(), 8 * KIB);
    return !good;
}
