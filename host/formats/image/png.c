/* A picture as PNG. */
#include "formats/format.h"
#include "render/picture.h"

#include <png.h>

static void send_bytes(png_structp png, png_bytep bytes, size_t size) {
    stream_bytes(png_get_io_ptr(png), bytes, size);
}

static void skip_flush(png_structp png) {
    (void)png;
}

static void on_error(png_structp png, const char *reason) {
    (void)reason;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *warning) {
    (void)png;
    (void)warning;
}

/* With a valid size and a stream that keeps its own failures, libpng can only run out of memory. */
static bool encode(png_structp png, png_infop info, struct stream *stream, const struct canvas *canvas) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_write_fn(png, stream, send_bytes, skip_flush);
    png_set_IHDR(png, info, (png_uint_32)canvas->width, (png_uint_32)canvas->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE); /* quicker, and smaller for so few colours */
    png_write_info(png, info);
    for (int y = 0; y < canvas->height && !stream->status; y++) png_write_row(png, &canvas_at(canvas, 0, y)->red);
    if (!stream->status) png_write_end(png, info);
    return true;
}

ndlife_status png_write_canvas(struct stream *stream, const struct canvas *canvas) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_encoded = info && encode(png, info, stream, canvas);
    png_destroy_write_struct(&png, &info);
    if (is_encoded) return stream->status;
    return FAIL(stream->context, NDLIFE_OUT_OF_MEMORY, "out of memory while writing %s", stream->name);
}

static ndlife_status write_png(struct stream *stream, const struct pattern *pattern) {
    return png_write_canvas(stream, &pattern->picture->canvas);
}

const struct format png_format = {.name = "png",
                                  .title = "PNG",
                                  .extensions = "png",
                                  .write = write_png,
                                  .is_picture = true,
                                  .can_be_numbered = true};
