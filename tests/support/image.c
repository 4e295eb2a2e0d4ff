#include "support/image.h"

#include "base/context.h"

#include <gif_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

void image_free(struct image *image) {
    free(image->pixels);
    image->pixels = NULL;
}

static void resize(struct image *image, int width, int height) {
    image_free(image);
    image->width = width;
    image->height = height;
    image->pixels = calloc((size_t)width * (size_t)height, sizeof *image->pixels);
    assert_non_null(image->pixels);
}

void image_of_png(struct image *image, const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path)) fail_msg("%s: %s", path, png.message);
    resize(image, (int)png.width, (int)png.height);
    png.format = PNG_FORMAT_RGBA;
    if (!png_image_finish_read(&png, NULL, image->pixels, 0, NULL)) fail_msg("%s: %s", path, png.message);
    for (int i = 0; i < image->width * image->height; i++) {
        const uint8_t *bytes = (const uint8_t *)&image->pixels[i];
        image->pixels[i] = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
    }
}

static void paint_frame(struct image *image, GifFileType *gif, int frame) {
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif, frame, &control);
    assert_true(control.DisposalMode <= DISPOSE_DO_NOT);
    image->hundredths = control.DelayTime;
    const GifImageDesc *area = &gif->SavedImages[frame].ImageDesc;
    const GifByteType *index = gif->SavedImages[frame].RasterBits;
    for (int y = area->Top; y < area->Top + area->Height; y++) {
        for (int x = area->Left; x < area->Left + area->Width; x++, index++) {
            if (*index == control.TransparentColor) continue;
            GifColorType colour = gif->SColorMap->Colors[*index];
            image->pixels[y * image->width + x] = (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
        }
    }
}

int image_of_gif(struct image *image, const char *path, int frame) {
    int error;
    GifFileType *gif = DGifOpenFileName(path, &error);
    if (!gif || DGifSlurp(gif) != GIF_OK || frame >= gif->ImageCount) {
        fail_msg("%s is no GIF with a frame %d", path, frame);
        return 0;
    }
    int count = gif->ImageCount;
    resize(image, gif->SWidth, gif->SHeight);
    for (int i = 0; i <= frame; i++) paint_frame(image, gif, i);
    DGifCloseFile(gif, &error);
    return count;
}

uint32_t pixel_at(const struct image *image, int x, int y) {
    assert_true(x >= 0 && y >= 0 && x < image->width && y < image->height);
    return image->pixels[y * image->width + x];
}

bool is_coloured(uint32_t pixel) {
    uint32_t red = pixel >> 16, green = pixel >> 8 & 255, blue = pixel & 255;
    return MAX(red, MAX(green, blue)) - MIN(red, MIN(green, blue)) > 24;
}

unsigned brightness_of(uint32_t pixel) {
    return (pixel >> 16) + (pixel >> 8 & 255) + (pixel & 255);
}

struct patch coloured_patch(const struct image *image) {
    int left = image->width, top = image->height, right = 0, bottom = 0, count = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (!is_coloured(image->pixels[y * image->width + x])) continue;
            left = MIN(left, x);
            right = MAX(right, x + 1);
            top = MIN(top, y);
            bottom = y + 1;
            count++;
        }
    }
    return (struct patch){left, top, right - left, bottom - top, count};
}

void assert_shows(const struct image *image, struct patch area, const char *rows) {
    int columns = (int)strcspn(rows, "/"), count = (int)(strlen(rows) + 1) / (columns + 1);
    char seen[1024], *out = seen;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns; column++) {
            uint32_t pixel = pixel_at(image, area.left + (2 * column + 1) * area.width / (2 * columns),
                                      area.top + (2 * row + 1) * area.height / (2 * count));
            *out++ = (char)(pixel == LIVE ? '#' : is_coloured(pixel) ? '+' : '.');
        }
        *out++ = row + 1 < count ? '/' : '\0';
    }
    assert_string_equal(seen, rows);
}

bool rows_are_equal(const struct image *first, const struct image *second, int top, int bottom) {
    size_t start = (size_t)top * (size_t)first->width, length = (size_t)(bottom - top) * (size_t)first->width;
    return first->width == second->width && bottom <= MIN(first->height, second->height) &&
           !memcmp(first->pixels + start, second->pixels + start, length * sizeof *first->pixels);
}
