/* The frames of a picture as a GIF that loops. */
#include "base/memory.h"
#include "formats/format.h"
#include "render/palette.h"
#include "render/picture.h"

#include <cgif.h>
#include <math.h>
#include <stdlib.h>

/* cgif allocates for itself: a queue of three frames, and while it encodes one, a copy, its codes twice over, and a
 * dictionary. One call adds at most a frame to the queue. */
enum { QUEUE_BYTES_A_PIXEL = 3, CODING_BYTES_A_PIXEL = 6, DICTIONARY_BYTES = 5 << 18 };
enum { MALLOC_SLACK_BYTES = 2 << 20, LAST_FRAME_HUNDREDTHS = 100 };

struct animation {
    struct stream *stream; /* null once nothing more may be sent */
    CGIF *gif;
    size_t pixels, charged;
    uint64_t first; /* the generation of the first frame */
    void *reserve;  /* see reserve_memory */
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

static size_t cgif_bytes(size_t pixels) {
    return (QUEUE_BYTES_A_PIXEL + CODING_BYTES_A_PIXEL) * pixels + DICTIONARY_BYTES;
}

static size_t encoder_bytes(size_t pixels) {
    return sizeof(struct animation) + pixels + cgif_bytes(pixels);
}

/* cgif 0.3 crashes if malloc fails. So between its calls we reserve as much memory as its next call and cgif_close
 * could need, and free it just before the call. */
static bool reserve_memory(struct animation *animation) {
    animation->reserve = malloc((1 + CODING_BYTES_A_PIXEL) * animation->pixels + DICTIONARY_BYTES + MALLOC_SLACK_BYTES);
    return animation->reserve;
}

static void release_memory(struct animation *animation) {
    free(animation->reserve);
    animation->reserve = NULL;
}

/* This encodes the frames in the queue. */
static bool close_gif(struct animation *animation) {
    release_memory(animation);
    int result = animation->gif ? cgif_close(animation->gif) : CGIF_OK;
    animation->gif = NULL;
    return result == CGIF_OK;
}

static ndlife_status begin_animation(struct stream *stream, const struct pattern *pattern) {
    const struct canvas *canvas = &pattern->picture->canvas;
    size_t pixels = (size_t)canvas->width * (size_t)canvas->height;
    struct animation *animation = *pattern->animation = memory_new(stream->context, 1, sizeof *animation + pixels);
    if (!animation) return NDLIFE_OUT_OF_MEMORY;
    TRY(memory_charge(stream->context, cgif_bytes(pixels)));
    animation->charged = cgif_bytes(pixels);
    animation->pixels = pixels;
    animation->first = pattern->generation;
    if (!reserve_memory(animation)) return encoder_failed(stream);
    animation->stream = stream;
    palette_start(&animation->palette, canvas->theme, pattern->picture->scene.view == VIEW_CUBES);
    animation->gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = &animation->palette.colours[0].red,
                                                .numGlobalPaletteEntries = (uint16_t)animation->palette.count,
                                                .attrFlags = pattern->is_last ? 0 : CGIF_ATTR_IS_ANIMATED,
                                                .width = (uint16_t)canvas->width,
                                                .height = (uint16_t)canvas->height,
                                                .pWriteFn = send_bytes,
                                                .pContext = animation});
    return animation->gif ? NDLIFE_OK : encoder_failed(stream);
}

/* The last frame is shown for longer, to mark where the loop restarts. A turntable of one world has no such place. */
static ndlife_status write_gif(struct stream *stream, const struct pattern *pattern) {
    if (!*pattern->animation) TRY(begin_animation(stream, pattern));
    struct animation *animation = *pattern->animation;
    palette_apply(&animation->palette, &pattern->picture->canvas, animation->indices);
    long delay = lround(100 / pattern->picture->style.frames_a_second);
    bool pauses = pattern->is_last && (!pattern->picture->style.turntable || pattern->generation != animation->first);
    CGIF_FrameConfig frame = {.pImageData = animation->indices,
                              .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = (uint16_t)(pauses ? MAX(delay, LAST_FRAME_HUNDREDTHS) : delay)};
    release_memory(animation);
    bool is_encoded = cgif_addframe(animation->gif, &frame) == CGIF_OK &&
                      (pattern->is_last ? close_gif(animation) : reserve_memory(animation));
    if (is_encoded) return stream->status;
    animation->stream = NULL;
    close_gif(animation); /* now, before anything else takes the memory */
    return encoder_failed(stream);
}

static void free_animation(ndlife_context *context, struct animation *animation) {
    animation->stream = NULL;
    close_gif(animation);
    memory_refund(context, animation->charged);
    memory_free(context, animation);
}

const struct format gif_format = {.name = "gif",
                                  .title = "GIF",
                                  .extensions = "gif",
                                  .write = write_gif,
                                  .free_animation = free_animation,
                                  .encoder_bytes = encoder_bytes,
                                  .is_picture = true};
