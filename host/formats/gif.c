/* The frames of a picture as a GIF that loops. */
#include "base/memory.h"
#include "formats/format.h"
#include "render/palette.h"
#include "render/picture.h"

#include <cgif.h>
#include <math.h>

/* cgif allocates for itself: a queue of frames, and their codes. */
enum { ENCODER_BYTES_A_PIXEL = 9, LAST_FRAME_HUNDREDTHS = 100 };

struct animation {
    struct stream *stream; /* null once nothing more may be sent */
    CGIF *gif;
    size_t charged;
    struct palette palette;
    uint8_t indices[];
};

static int send_bytes(void *user, const uint8_t *bytes, const size_t size) {
    struct animation *animation = user;
    if (animation->stream) stream_bytes(animation->stream, bytes, size);
    return 0;
}

static ndlife_status encoder_failed(struct stream *stream) {
    return FAIL(stream->context, NDLIFE_OUT_OF_MEMORY, "out of memory while writing %s", stream->name);
}

static ndlife_status begin_animation(struct stream *stream, const struct pattern *pattern) {
    const struct canvas *canvas = &pattern->picture->canvas;
    size_t pixels = (size_t)canvas->width * (size_t)canvas->height;
    struct animation *animation = *pattern->animation = memory_new(stream->context, 1, sizeof *animation + pixels);
    if (!animation) return NDLIFE_OUT_OF_MEMORY;
    TRY(memory_charge(stream->context, ENCODER_BYTES_A_PIXEL * pixels));
    animation->charged = ENCODER_BYTES_A_PIXEL * pixels;
    animation->stream = stream;
    palette_start(&animation->palette, pattern->picture->view == VIEW_CUBES);
    animation->gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = &animation->palette.colours[0].red,
                                                .numGlobalPaletteEntries = (uint16_t)animation->palette.count,
                                                .attrFlags = pattern->is_last ? 0 : CGIF_ATTR_IS_ANIMATED,
                                                .width = (uint16_t)canvas->width,
                                                .height = (uint16_t)canvas->height,
                                                .pWriteFn = send_bytes,
                                                .pContext = animation});
    return animation->gif ? NDLIFE_OK : encoder_failed(stream);
}

/* The last frame lingers, so that the eye can tell where the loop begins. */
static ndlife_status write_gif(struct stream *stream, const struct pattern *pattern) {
    if (!*pattern->animation) TRY(begin_animation(stream, pattern));
    struct animation *animation = *pattern->animation;
    palette_apply(&animation->palette, &pattern->picture->canvas, animation->indices);
    long delay = lround(100 / pattern->picture->style.frames_a_second);
    CGIF_FrameConfig frame = {.pImageData = animation->indices,
                              .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = (uint16_t)(pattern->is_last ? MAX(delay, LAST_FRAME_HUNDREDTHS) : delay)};
    if (cgif_addframe(animation->gif, &frame) != CGIF_OK) return encoder_failed(stream);
    if (!pattern->is_last) return stream->status;
    int result = cgif_close(animation->gif);
    animation->gif = NULL;
    return result == CGIF_OK ? stream->status : encoder_failed(stream);
}

static void free_animation(ndlife_context *context, struct animation *animation) {
    animation->stream = NULL;
    if (animation->gif) cgif_close(animation->gif);
    memory_refund(context, animation->charged);
    memory_free(context, animation);
}

const struct format gif_format = {.name = "gif",
                                  .title = "GIF",
                                  .extensions = "gif",
                                  .write = write_gif,
                                  .free_animation = free_animation,
                                  .is_picture = true};
