/* MagicaVoxel's .vox: one model if the extent fits it, and else a scene of many. A voxel's colour index is its state.
 *
 * The file is a chunk MAIN, whose children are SIZE and XYZI for each model, then any scene graph, then the palette. A
 * chunk is a name, the bytes of its content, the bytes of its children, and then those. Numbers are 32-bit. */
#include "base/watch.h"
#include "formats/binary/dense.h"
#include "formats/binary/vox_models.h"
#include "render/colouring.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { VERSION = 150, WORD = 4, PALETTE_COLOURS = 256, NONE = -1 };
/* In the scene graph. Each model then has a transform, followed by a shape. */
enum { ROOT_NODE, GROUP_NODE, FIRST_MODEL_NODE };

/* MAIN states its size first, so its children are put twice: to count the bytes, and then to write them. */
struct vox_writer {
    struct stream *stream; /* null while counting */
    uint64_t bytes;
    const struct models *models;
    bool is_scene;
    struct watch watch;
};

static void put_bytes(struct vox_writer *writer, const void *bytes, size_t size) {
    if (writer->stream) stream_bytes(writer->stream, bytes, size);
    writer->bytes += size;
}

static void put_words(struct vox_writer *writer, const int64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) put_bytes(writer, &(uint32_t){htole32((uint32_t)words[i])}, WORD);
}

#define PUT_WORDS(writer, ...) put_words(writer, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

static void put_text(struct vox_writer *writer, const char *text) {
    PUT_WORDS(writer, (int64_t)strlen(text));
    put_bytes(writer, text, strlen(text));
}

static void begin_chunk(struct vox_writer *writer, const char *name, uint64_t words, size_t further_bytes) {
    put_bytes(writer, name, WORD);
    PUT_WORDS(writer, (int64_t)(words * WORD + further_bytes), 0);
}

static ndlife_status tick(struct vox_writer *writer, size_t work) {
    if (writer->stream) TRY(writer->stream->status);
    return watch_tick(&writer->watch, work);
}

static int side_of(const struct model *model, unsigned axis) {
    return model->max[axis] - model->min[axis] + 1;
}

static ndlife_status put_model(struct vox_writer *writer, const struct model *model) {
    begin_chunk(writer, "SIZE", SPACE_AXES, 0);
    PUT_WORDS(writer, side_of(model, 0), side_of(model, 1), side_of(model, 2));
    begin_chunk(writer, "XYZI", 1 + (uint64_t)model->count, 0);
    PUT_WORDS(writer, model->count);
    writer->bytes += (uint64_t)model->count * sizeof(struct voxel);
    for (uint32_t left = writer->stream ? model->count : 0, index = model->first_run; left;) {
        const struct voxel_run *run = &writer->models->runs[index];
        for (uint32_t i = 0; i < run->count; i++) {
            struct voxel voxel = writer->models->voxels[run->first + i];
            for (unsigned axis = 0; axis < SPACE_AXES; axis++) voxel.position[axis] -= model->min[axis];
            stream_advance(writer->stream, mempcpy(stream_reserve(writer->stream, sizeof voxel), &voxel, sizeof voxel));
        }
        TRY(tick(writer, run->count));
        left -= run->count;
        index = run->next;
    }
    return tick(writer, 1);
}

/* A transform places its model's middle voxel. The scene is centred on x and y, and stands on the ground, z = 0. */
static void put_model_nodes(struct vox_writer *writer, uint32_t index) {
    const struct pattern *pattern = writer->models->pattern;
    const struct model *model = &writer->models->models[index];
    struct label shift = {""};
    for (unsigned axis = 0; axis < SPACE_AXES; axis++) {
        int64_t middle = (int64_t)model->cube[axis] * MODEL_SIDE + model->min[axis] + side_of(model, axis) / 2;
        if (axis < MIN(pattern->dims, 2)) middle -= (int64_t)(box_side(&pattern->summary.bounds, axis) / 2);
        label_add(&shift, "%s%" PRId64, axis ? " " : "", middle);
    }
    int64_t node = FIRST_MODEL_NODE + 2 * (int64_t)index;
    /* The node, no attributes, its child, a reserved word, layer 0, and one frame with one attribute. */
    begin_chunk(writer, "nTRN", 9, strlen("_t") + strlen(shift.text));
    PUT_WORDS(writer, node, 0, node + 1, NONE, 0, 1, 1);
    put_text(writer, "_t");
    put_text(writer, shift.text);
    /* The node, no attributes, and one model with none. */
    begin_chunk(writer, "nSHP", 5, 0);
    PUT_WORDS(writer, node + 1, 0, 1, index, 0);
}

static ndlife_status put_scene(struct vox_writer *writer) {
    uint32_t count = writer->models->count;
    begin_chunk(writer, "nTRN", 7, 0);
    PUT_WORDS(writer, ROOT_NODE, 0, GROUP_NODE, NONE, NONE, 1, 0);
    begin_chunk(writer, "nGRP", 3 + (uint64_t)count, 0);
    PUT_WORDS(writer, GROUP_NODE, 0, count);
    for (uint32_t i = 0; i < count; i++) PUT_WORDS(writer, FIRST_MODEL_NODE + 2 * (int64_t)i);
    for (uint32_t i = 0; i < count; i++) {
        put_model_nodes(writer, i);
        TRY(tick(writer, MODEL_SIDE));
    }
    /* Layer 0, no attributes, and a reserved word. */
    begin_chunk(writer, "LAYR", 3, 0);
    PUT_WORDS(writer, 0, 0, NONE);
    return NDLIFE_OK;
}

/* It starts at index 1. States have the colours that they have as cubes in a picture. */
static void put_palette(struct vox_writer *writer) {
    unsigned dying_states = writer->models->pattern->parsed_rule->dying_states;
    begin_chunk(writer, "RGBA", PALETTE_COLOURS, 0);
    for (unsigned state = 1; state <= PALETTE_COLOURS; state++) {
        struct colour colour = state <= dying_states + 1
                                   ? theme_ramp(&light_theme, CUBE_RAMP * hue_of_state(state, dying_states))
                                   : theme_grey(&light_theme, (float)state / PALETTE_COLOURS);
        put_bytes(writer, (uint8_t[]){colour.red, colour.green, colour.blue, UINT8_MAX}, WORD);
    }
}

/* A lone model keeps the dead margins of the extent. Without cells, it is as much of the extent as fits. */
static struct model lone_model(const struct models *models) {
    struct model model = {.count = models->voxel_count};
    for (unsigned axis = 0; axis < SPACE_AXES; axis++)
        model.max[axis] = (uint8_t)(MAX(1, MIN(dense_side(models->pattern, axis), MODEL_SIDE)) - 1);
    return model;
}

static ndlife_status put_children(struct vox_writer *writer) {
    const struct models *models = writer->models;
    if (writer->is_scene) {
        for (uint32_t i = 0; i < models->count; i++) TRY(put_model(writer, &models->models[i]));
        TRY(put_scene(writer));
    } else {
        struct model model = lone_model(models);
        TRY(put_model(writer, &model));
    }
    put_palette(writer);
    return NDLIFE_OK;
}

static ndlife_status check_size(const struct stream *stream, const struct pattern *pattern, double bytes) {
    if (bytes <= INT32_MAX) return NDLIFE_OK;
    return FAIL(stream->context, NDLIFE_BAD_INPUT,
                "%s: a .vox file holds at most 2 GiB, and %s cells need %s; cut them down with a window", stream->name,
                label_of_count(pattern->summary.population).text, label_of_bytes(bytes).text);
}

static ndlife_status write_models(struct stream *stream, const struct models *models, bool is_scene) {
    struct vox_writer writer = {.models = models, .is_scene = is_scene, .watch.context = stream->context};
    TRY(put_children(&writer));
    uint64_t children = writer.bytes;
    TRY(check_size(stream, models->pattern, (double)children));
    writer.stream = stream;
    put_bytes(&writer, "VOX ", WORD);
    PUT_WORDS(&writer, VERSION);
    put_bytes(&writer, "MAIN", WORD);
    PUT_WORDS(&writer, 0, (int64_t)children);
    TRY(put_children(&writer));
    return stream->status;
}

static ndlife_status write_vox(struct stream *stream, const struct pattern *pattern) {
    TRY(check_size(stream, pattern, (double)pattern->summary.population * sizeof(struct voxel)));
    bool is_scene = false;
    for (unsigned axis = 0; axis < SPACE_AXES && pattern->summary.population; axis++)
        is_scene |= dense_side(pattern, axis) > MODEL_SIDE;
    struct models models = {.context = stream->context,
                            .pattern = pattern,
                            .corner = is_scene ? pattern->summary.bounds.min : pattern->extent.min};
    ndlife_status status = models_gather(&models);
    if (!status) status = write_models(stream, &models, is_scene);
    models_free(&models);
    return status;
}

const struct format vox_format = {.name = "vox",
                                  .title = "MagicaVoxel .vox",
                                  .extensions = "vox",
                                  .write = write_vox,
                                  .only_dims = SPACE_AXES,
                                  .most_dims = SPACE_AXES,
                                  .side_bits = 31,
                                  .least_bytes_per_cell = sizeof(struct voxel),
                                  .can_be_numbered = true};
