/* Prints each method's workspace size and a hash of its labels, which every target must agree on.
 * Of the C library it needs only `puts`. */
#include <superpix.h>

#include "../c/scene.h"

int puts(const char *line);

enum { MOST_PIXELS = 240 * 150 };

static uint8_t pixels[MOST_PIXELS * 3], mask[MOST_PIXELS], workspace[3500000];
static float floats[MOST_PIXELS];
static int32_t labels[MOST_PIXELS];

static char *append(char *end, const char *text) {
    while (*text) *end++ = *text++;
    *end++ = ' ';
    return end;
}

static char *append_hex(char *end, uint32_t number) {
    for (int shift = 28; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[number >> shift & 15];
    return append(end, "");
}

/* Whether the method succeeds, with the same labels at each vector level. */
static int report(const char *name, const spx_image *image, int32_t method, size_t count) {
    static const char *const methods[] = {"fast", "accurate", "ergc", "cuts"};
    size_t bytes = 0, length = image->width * image->height * image->depth;
    uint32_t hashes[SPX_VECTORS_BASELINE + 1];
    spx_options options;
    spx_options_init(&options, sizeof options, count);
    options.method = method;
    spx_workspace_size(image, &options, &bytes);
    int good = 1;
    for (options.vectors = 0; options.vectors <= SPX_VECTORS_BASELINE; options.vectors++) {
        spx_status status =
            spx_segment(image, &options, workspace, sizeof workspace, labels, length, NULL);
        if (status != SPX_STATUS_OK) puts(spx_status_message(status));
        hashes[options.vectors] = hash_bytes(labels, length * sizeof *labels);
        good &= status == SPX_STATUS_OK && hashes[options.vectors] == hashes[0];
    }
    char line[64], *end = append(append(line, methods[method]), name);
    *append(append_hex(append_hex(end, (uint32_t)bytes), hashes[0]), good ? "ok" : "FAILED") = '\0';
    puts(line);
    return good;
}

int main(void) {
    draw_scene(pixels, 240, 150, 3);
    for (int i = 0; i < 120 * 75; i++) {
        floats[i] = (float)(pixels[6 * (i / 120 * 240 + i % 120)] - 100) / 7;
        mask[i] = (i % 120 + i / 120) % 70 > 2;
    }
    spx_image colour, camera, masked, volume;
    spx_image_init(&colour, sizeof colour, pixels, 240, 150, 3 * 240, SPX_FORMAT_RGB);
    spx_image_init(&camera, sizeof camera, pixels, 80, 60, 3 * 240, SPX_FORMAT_RGB565);
    spx_image_init_array(&masked, sizeof masked, floats, SPX_SAMPLE_F32, 120, 75, 1, 1,
                         SPX_FORMAT_PLAIN);
    masked.mask = spx_packed_view(mask, SPX_SAMPLE_U8, 120, 75, 1);
    spx_image_init_array(&volume, sizeof volume, pixels, SPX_SAMPLE_U16, 24, 15, 20, 5,
                         SPX_FORMAT_PLAIN);

    int good = 1;
    for (int32_t method = 0; method <= SPX_METHOD_CUTS; method++) {
        good &= report("colour", &colour, method, 30);
        good &= report("camera", &camera, method, 200);
        good &= report("masked", &masked, method, 40);
        if (method != SPX_METHOD_CUTS) good &= report("volume", &volume, method, 25);
    }
    return !good;
}
