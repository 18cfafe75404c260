/* Segments a drawing of a disc, and prints the regions as letters. */
#include <stdio.h>
#include <stdlib.h>
#include <superpix.h>

enum { WIDTH = 320, HEIGHT = 240 };
static uint8_t pixels[HEIGHT][WIDTH][3];
static int32_t labels[HEIGHT * WIDTH];

static void check(spx_status status) {
    if (status == SPX_STATUS_OK) return;
    fprintf(stderr, "%s\n", spx_status_message(status));
    exit(EXIT_FAILURE);
}

int main(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x][(x - 160) * (x - 160) + (y - 120) * (y - 120) < 80 * 80 ? 0 : 2] = 200;

    spx_image image;
    spx_options options;
    size_t bytes, count;
    check(spx_image_init(&image, sizeof image, pixels, WIDTH, HEIGHT, 3 * WIDTH, SPX_FORMAT_RGB));
    check(spx_options_init(&options, sizeof options, 12));
    check(spx_workspace_size(&image, &options, &bytes));

    void *workspace = malloc(bytes); /* Serves every frame of this size. */
    check(spx_segment(&image, &options, workspace, bytes, labels, WIDTH * HEIGHT, &count));
    free(workspace);

    for (int y = 0; y < HEIGHT; y += 12, putchar('\n'))
        for (int x = 0; x < WIDTH; x += 5) putchar('a' + labels[y * WIDTH + x]);
    printf("%zu regions, from a workspace of %zu bytes\n", count, bytes);
    return 0;
}
