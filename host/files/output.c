/* From a world to a file. */
#include "files/output.h"

#include "base/memory.h"
#include "files/disk_space.h"
#include "files/section.h"
#include "formats/binary/snapshot.h"
#include "formats/page/page.h"
#include "io/gzip.h"
#include "render/marks.h"
#include "world/placement.h"
#include "world/query.h"
#include "world/trees.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Coordinates that a picture may stream: some minutes' worth. Only a folded world is likely to have more. */
#define MOST_DRAWN_NUMBERS (UINT64_C(1) << 36)

static ndlife_status open_destination(ndlife_output *output, const char *path) {
    struct destination *destination = &output->destination;
    if (!destination->stream.write)
        TRY(output->frames.is_numbered ? frames_open_next(&output->frames, destination)
                                       : destination_open(destination, output->context, path));
    return output->is_gzipped ? stream_start_gzip(&destination->stream) : NDLIFE_OK;
}

/* Without a `write` function, the name is a path. */
ndlife_status ndlife_output_open_to(ndlife_context *context, const char *path, ndlife_write_fn *write, void *user,
                                    const char *format_name, unsigned dims, ndlife_output **opened) {
    *opened = NULL;
    const struct format *format;
    bool gzipped;
    TRY(format_for_output(context, path, format_name, &format, &gzipped));
    if (format->is_page) TRY(page_check(context));
    if (dims < format->only_dims) TRY(section_check(context, path, format, dims, &whole_lattice));
    ndlife_output *output = calloc(1, sizeof *output);
    if (!output) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", path);
    output->context = context;
    output->format = format;
    output->dims = dims;
    output->is_gzipped = gzipped;
    output->destination.stream.fd = -1;
    picture_start(&output->picture, context, dims);
    if (write) destination_open_to(&output->destination, context, path, write, user);
    ndlife_status status = format->can_be_numbered && !write ? frames_parse(&output->frames, context, path) : NDLIFE_OK;
    if (!status) status = open_destination(output, path);
    if (status)
        ndlife_output_free(output);
    else
        *opened = output;
    return status;
}

ndlife_status ndlife_output_open(ndlife_context *context, const char *path, const char *format_name, unsigned dims,
                                 ndlife_output **opened) {
    return ndlife_output_open_to(context, path, NULL, NULL, format_name, dims, opened);
}

bool ndlife_output_is_picture(const ndlife_output *output) {
    return output->format->is_picture || output->format->is_page;
}

bool ndlife_output_takes_frames(const ndlife_output *output) {
    return output->frames.is_numbered || output->format->free_animation;
}

ndlife_status output_check_takes_frames(const ndlife_output *output) {
    if (ndlife_output_takes_frames(output)) return NDLIFE_OK;
    return FAIL(output->context, NDLIFE_BAD_INPUT, "%s holds one frame; use a .gif, or a path such as frame-%%04d.png",
                output->destination.name);
}

static ndlife_status check_generation(const ndlife_output *output, uint64_t generation) {
    if (!output->format->holds_generation || generation <= INT64_MAX) return NDLIFE_OK;
    return FAIL(output->context, NDLIFE_OUT_OF_RANGE, "%s: %s cannot state a generation of 2^63 or more",
                output->destination.name, output->format->title);
}

static ndlife_status refuse_dying_cells(const ndlife_output *output) {
    return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: %s cannot hold dying cells; a .rle or .txt file keeps them",
                output->destination.name, output->format->title);
}

static ndlife_status check_states(const ndlife_output *output, const struct pattern *pattern, ndlife_world *world,
                                  const struct box *window) {
    if (!output->format->holds_only_live_cells || !pattern_has_states(pattern)) return NDLIFE_OK;
    uint64_t counts[NDLIFE_MAX_STATES];
    TRY(ndlife_world_count_states(world, window->min, window->max, counts));
    return counts[0] == pattern->summary.population ? NDLIFE_OK : refuse_dying_cells(output);
}

static ndlife_status check_picture_memory(const ndlife_output *output, const struct box *window) {
    struct picture_cost cost = picture_least_cost(&output->picture, window);
    size_t encoder = output->format->encoder_bytes ? output->format->encoder_bytes(cost.pixels) : 0;
    size_t bytes = cost.pixels * sizeof(struct colour) + MAX(cost.drawing_bytes, encoder);
    if (bytes <= output->context->memory_cap) return NDLIFE_OK;
    return FAIL(output->context, NDLIFE_OUT_OF_MEMORY,
                "%s: out of memory: the picture needs at least %s, and the limit is %s; choose a smaller size",
                output->destination.name, bytes_in_words(bytes).text, bytes_in_words(output->context->memory_cap).text);
}

static struct box extent_of(const ndlife_world *world, const struct box *window, const struct box *bounds) {
    unsigned dims = ndlife_world_dims(world);
    struct box extent = *window, grid = grid_box(&world->rule.grid, dims);
    for (unsigned axis = 0; axis < dims; axis++) {
        const struct box *ends = world->rule.grid.sides[axis] ? &grid : bounds;
        if (window->min[axis] == INT64_MIN) extent.min[axis] = ends->min[axis];
        if (window->max[axis] == INT64_MAX) extent.max[axis] = ends->max[axis];
    }
    return extent;
}

/* The start's bounds stand for those of the result, since cells that lie far apart seldom all die. */
static ndlife_status check_start_extent(ndlife_output *output, ndlife_world *world, const struct box *window) {
    struct pattern start = {.dims = output->dims};
    TRY(world_bounds(world, window, &start.summary.bounds));
    start.extent = extent_of(world, window, &start.summary.bounds);
    return check_extent(&output->destination, output->format, &start);
}

ndlife_status ndlife_output_check(ndlife_output *output, const ndlife_world *world, uint64_t generation,
                                  const int64_t *min, const int64_t *max) {
    TRY(check_generation(output, generation));
    if (output->format->holds_only_live_cells && world->rule.dying_states && generation != world->generation)
        return refuse_dying_cells(output);
    if (output->format == &snapshot_format)
        return snapshot_check_rule(&output->destination.stream, ndlife_world_rule(world));
    struct box window = box_between(output->dims, min, max);
    TRY(section_check(output->context, output->destination.name, output->format, output->dims, &window));
    /* A query leaves the cells as they are. */
    if (output->format->is_dense || output->format->side_bits)
        return check_start_extent(output, (ndlife_world *)world, &window);
    return output->format->is_picture ? check_picture_memory(output, &window) : NDLIFE_OK;
}

/* A file that states neither is read as B3/S23 at generation 0. */
static void warn_of_losses(const ndlife_output *output, const struct pattern *pattern) {
    if (!output->format->holds_only_cells || (!pattern->generation && !strcmp(pattern->rule, "B3/S23"))) return;
    context_warn(output->context, "%s: %s drops the rule (%s) and the generation (%" PRIu64 "); a .txt file keeps them",
                 output->destination.name, output->format->title, pattern->rule, pattern->generation);
}

static ndlife_status begin_file(ndlife_output *output, const struct pattern *pattern, ndlife_world *world,
                                const struct box *window) {
    TRY(check_generation(output, pattern->generation));
    TRY(check_states(output, pattern, world, window));
    return begin_with_room(&output->destination, output->format, pattern, world, window);
}

static ndlife_status write_pattern(ndlife_output *output, const struct pattern *pattern, ndlife_world *world,
                                   const struct box *window) {
    struct destination *destination = &output->destination;
    bool is_numbered = output->frames.is_numbered;
    if (is_numbered && output->state == BEGUN) TRY(open_destination(output, NULL));
    struct compact_form form = {0};
    if (output->format == &snapshot_format) TRY(world_compact_form(world, window, &form));
    if (is_numbered || output->state == OPEN)
        TRY(form.symmetric_axes ? destination_begin(destination, 0) : begin_file(output, pattern, world, window));
    TRY(form.symmetric_axes ? snapshot_write_folded(&destination->stream, world, &form, NULL)
                            : section_write(&destination->stream, output->format, pattern, window));
    if (!is_numbered && !pattern->is_last) return NDLIFE_OK;
    TRY(destination_end(destination));
    if (pattern->is_last) warn_of_losses(output, pattern);
    return is_numbered ? frames_keep(&output->frames, destination) : NDLIFE_OK;
}

/* No engine could take these cells back from a list. */
static bool must_stay_compact(const ndlife_output *output, const struct pattern *pattern, const ndlife_world *world) {
    return output->format == &snapshot_format && !world_could_list(world, &pattern->summary.bounds);
}

static ndlife_status write_window(ndlife_output *output, const struct pattern *pattern, ndlife_world *world,
                                  const struct box *window) {
    if (!must_stay_compact(output, pattern, world) || box_covers(window, pattern->dims, &whole_lattice))
        return write_pattern(output, pattern, world, window);
    ndlife_world *part;
    ndlife_status status = world_crop(world, window, &part);
    if (status == NDLIFE_BAD_INPUT)
        return FAIL(output->context, status,
                    "%s: no engine could open it, since the window cuts a folded axis in over %d dimensions; a .txt "
                    "file lists such cells",
                    output->destination.name, ENGINE_MAX_DIMS);
    if (!status) status = write_pattern(output, pattern, part, &whole_lattice);
    ndlife_world_free(part);
    return status;
}

enum purpose { PREPASS, FRAME, LAST_FRAME };

static ndlife_status read_window(const struct frame_content *content, ndlife_cursor **cursor) {
    return ndlife_world_read(content->user, content->window->min, content->window->max, cursor);
}

/* A turntable shows the last world until it has gone round once. */
static ndlife_status draw_pattern(ndlife_output *output, struct pattern *pattern, ndlife_world *world,
                                  const struct box *window, enum purpose purpose) {
    struct frame_content content = {.window = window,
                                    .summary = &pattern->summary,
                                    .read = read_window,
                                    .user = world,
                                    .rule = pattern->rule,
                                    .generation = pattern->generation,
                                    .parsed_rule = pattern->parsed_rule};
    if (pattern->tree)
        TRY(marks_use_tree(&content, pattern->tree, &pattern->summary));
    else if (pattern->summary.population > MOST_DRAWN_NUMBERS / pattern->dims)
        return FAIL(output->context, NDLIFE_BAD_INPUT,
                    "%s: too many cells to draw (the limit in %uD is %s); cut them down with a window",
                    output->destination.name, pattern->dims, label_of_count(MOST_DRAWN_NUMBERS / pattern->dims).text);
    TRY(ndlife_world_population_text(world, &content.population));
    if (purpose == PREPASS) return picture_prepass(&output->picture, &content);
    do {
        TRY(picture_draw(&output->picture, &content));
        pattern->is_last = purpose == LAST_FRAME && !picture_is_mid_turn(&output->picture);
        TRY(write_pattern(output, pattern, world, window));
        output->state = BEGUN;
    } while (purpose == LAST_FRAME && !pattern->is_last);
    return NDLIFE_OK;
}

static ndlife_status list_pattern(ndlife_output *output, struct pattern *pattern, ndlife_world *world,
                                  const struct box *window) {
    if (pattern->tree || output->format->is_page) return write_pattern(output, pattern, world, window);
    TRY(ndlife_world_read(world, window->min, window->max, &pattern->cursor));
    ndlife_status status = write_window(output, pattern, world, window);
    ndlife_cursor_free(pattern->cursor);
    return status;
}

static bool takes_tree(const struct format *format, const struct pattern *pattern, const ndlife_world *world) {
    if (!world_is_tree(world)) return false;
    if (format->is_picture) return pattern->summary.population > MOST_CELLS_OF_A_TREE;
    if (format == &snapshot_format) return world_saves_tree(world, pattern->summary.population);
    return format->holds_trees && pattern->dims == format->only_dims;
}

static ndlife_status take_pattern(ndlife_output *output, struct pattern *pattern, ndlife_world *world,
                                  const struct box *window, enum purpose purpose) {
    struct tree tree = {0};
    if (takes_tree(output->format, pattern, world)) pattern->tree = &tree;
    ndlife_status status = pattern->tree ? world_get_tree(world, window, output->context, &tree) : NDLIFE_OK;
    if (!status)
        status = output->format->is_picture ? draw_pattern(output, pattern, world, window, purpose)
                                            : list_pattern(output, pattern, world, window);
    tree_free(&tree);
    pattern->tree = NULL;
    return status;
}

static void free_picture(ndlife_output *output) {
    if (output->animation) output->format->free_animation(output->context, output->animation);
    output->animation = NULL;
    picture_free(&output->picture);
}

static void abandon(ndlife_output *output) {
    free_picture(output);
    frames_close(&output->frames);
    destination_close(&output->destination);
    output->state = FAILED;
}

static ndlife_status take_world(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max,
                                enum purpose purpose) {
    struct pattern pattern = {.dims = ndlife_world_dims(world),
                              .rule = ndlife_world_rule(world),
                              .parsed_rule = &world->rule,
                              .generation = ndlife_world_generation(world),
                              .picture = &output->picture,
                              .animation = &output->animation,
                              .is_last = purpose == LAST_FRAME};
    const char *name = output->destination.name;
    if (output->state > BEGUN) return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: an output is written once", name);
    if (pattern.dims != output->dims)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: opened for %u dimensions, but the world has %u", name,
                    output->dims, pattern.dims);
    struct box box = box_between(pattern.dims, min, max);
    TRY(section_check(output->context, name, output->format, pattern.dims, &box));
    TRY(world_summarise(world, &box, &pattern.summary));
    pattern.extent = extent_of(world, &box, &pattern.summary.bounds);
    pattern.window = &box;
    if (output->format->is_page) pattern.world = world;
    ndlife_status hashed = output->format == &snapshot_format ? world_digest(world, &box, &pattern.digest) : NDLIFE_OK;
    if (hashed != NDLIFE_OUT_OF_RANGE) TRY(hashed);
    ndlife_status status = take_pattern(output, &pattern, world, &box, purpose);
    if (status == NDLIFE_OUT_OF_MEMORY && !strstr(output->context->message, name))
        context_set_message(output->context, "%s: %s", name, output->context->message);
    if (status)
        abandon(output);
    else if (purpose != PREPASS)
        output->state = pattern.is_last ? WRITTEN : BEGUN;
    if (pattern.is_last) free_picture(output);
    return status;
}

static bool has_prepasses(const ndlife_output *output) {
    return output->format->is_picture && ndlife_output_takes_frames(output);
}

bool ndlife_output_next_rehearsal(ndlife_output *output, const int64_t *min, const int64_t *max) {
    struct box window = box_between(output->dims, min, max);
    return has_prepasses(output) && picture_next_prepass(&output->picture, &window);
}

ndlife_status ndlife_output_rehearse(ndlife_output *output, ndlife_world *world, const int64_t *min,
                                     const int64_t *max) {
    bool is_in_prepass = output->picture.pass == BOUNDS_PASS || output->picture.pass == SHADING_PASS;
    return is_in_prepass ? take_world(output, world, min, max, PREPASS) : NDLIFE_OK;
}

ndlife_status ndlife_output_add_frame(ndlife_output *output, ndlife_world *world, const int64_t *min,
                                      const int64_t *max) {
    TRY(output_check_takes_frames(output));
    return take_world(output, world, min, max, FRAME);
}

ndlife_status ndlife_output_write(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max) {
    return take_world(output, world, min, max, LAST_FRAME);
}

ndlife_status ndlife_output_commit(ndlife_output *output) {
    if (output->state != WRITTEN)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: nothing was written to commit", output->destination.name);
    return output->frames.is_numbered ? frames_commit(&output->frames, &output->destination)
                                      : destination_commit(&output->destination);
}

void ndlife_output_remove_temporaries(ndlife_output *output) {
    if (!output) return;
    temporary_remove(&output->destination.temporary);
    frames_unlink(&output->frames);
}

void ndlife_output_free(ndlife_output *output) {
    if (!output) return;
    abandon(output);
    deflater_free(output->destination.stream.deflater);
    free(output);
}
