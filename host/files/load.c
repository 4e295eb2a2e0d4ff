/* From a file to a world. */
#include "formats/format.h"
#include "formats/text/apgcode.h"
#include "rule/text.h"
#include "world/compact.h"
#include "world/edit.h"
#include "world/grid_fit.h"

#include <stdlib.h>
#include <unistd.h>

struct loader {
    struct source *source;
    unsigned dims;    /* the caller's, or 0 */
    const char *rule; /* the caller's, or null */
    ndlife_world *world;

    /* Only on a grid. */
    struct box bounds; /* of the cells so far, as the file gives them */
    bool must_centre;  /* so the cells wait in `unplaced` until their size is known */
    struct strip_log unplaced;
    int64_t shift[NDLIFE_MAX_DIMS];
};

/* A failure here leaves its own message, which is then the one that matters. */
static bool works_with_a_plain_rule(ndlife_context *context, unsigned dims) {
    ndlife_world *world;
    bool works = !ndlife_world_new(context, dims, "B1/S1", &world);
    ndlife_world_free(world);
    return works;
}

/* Puts the file and line before the message, unless the fault lies in what the caller gave. */
static void blame_file(const struct loader *loader, const struct sink *sink) {
    struct source *source = loader->source;
    if (sink->dims > NDLIFE_MAX_DIMS)
        source_blame(source, source->line, "%s", ndlife_message(source->context));
    else if (!loader->rule && works_with_a_plain_rule(source->context, sink->stride))
        source_blame(source, sink->rule_line, "%s", ndlife_message(source->context));
}

static ndlife_status make_world(void *user, struct sink *sink) {
    struct loader *loader = user;
    if (loader->dims && loader->dims < sink->dims)
        return REFUSE_AT(loader->source, 0, "the pattern has %u dimensions, more than the %u asked for", sink->dims,
                         loader->dims);
    const char *rule = loader->rule ? loader->rule : sink->rule_line ? sink->rule : NULL;
    unsigned wanted_dims = loader->dims ? loader->dims : ndlife_rule_dims(rule);
    sink->stride = MAX(sink->dims, wanted_dims);
    ndlife_status status = ndlife_world_new(loader->source->context, sink->stride, rule, &loader->world);
    if (status == NDLIFE_BAD_INPUT) blame_file(loader, sink);
    if (!status && rule && !loader->rule) status = rule_check(loader->source->context, rule, sink->stride, false);
    TRY(status);
    ndlife_world_set_generation(loader->world, sink->generation);
    sink->world = loader->world;
    loader->must_centre = sink->is_unplaced && rule_is_bounded(&loader->world->rule);
    loader->unplaced = (struct strip_log){.context = loader->source->context, .dims = sink->stride};
    return NDLIFE_OK;
}

static ndlife_status blame_whole_file(const struct loader *loader, ndlife_status status) {
    if (status == NDLIFE_BAD_INPUT) source_blame(loader->source, 0, "%s", ndlife_message(loader->source->context));
    return status;
}

/* A pattern that does not fit is still read to its end, so that the refusal can give its whole size. */
static ndlife_status add_strips(void *user, const struct strips *strips) {
    struct loader *loader = user;
    TRY(context_check_cancel(loader->source->context));
    if (rule_is_bounded(&loader->world->rule)) {
        strips_extend_box(strips, &loader->bounds);
        if (loader->must_centre) return strip_log_add(&loader->unplaced, strips);
        if (grid_check_fit(loader->world, &loader->bounds, "")) return NDLIFE_OK;
    }
    return blame_whole_file(loader, world_add_strips(loader->world, strips));
}

static ndlife_status add_shifted(void *user, const struct strips *strips) {
    const struct loader *loader = user;
    struct strip_writer writer;
    strip_writer_init(&writer, strips->dims, world_add_strips, loader->world);
    writer.decay = strips->decay;
    int64_t position[NDLIFE_MAX_DIMS] = {0};
    FOR_EACH_STRIP (strip, strips) {
        for (unsigned axis = 0; axis < strips->dims; axis++) position[axis] = strip[axis] + loader->shift[axis];
        TRY(strip_writer_put(&writer, position, strip_mask(strip, strips->dims)));
    }
    return strip_writer_flush(&writer);
}

/* A pattern's dead margins count towards its size, unless only the cells themselves fit. */
static void centre(struct loader *loader, const struct sink *sink) {
    struct box grid = grid_box(&loader->world->rule.grid, sink->dims);
    for (unsigned axis = 0; axis < (sink->has_placed_layers ? 2 : sink->dims); axis++) {
        if (!loader->world->rule.grid.sides[axis]) continue;
        int64_t *min = &loader->bounds.min[axis], *max = &loader->bounds.max[axis];
        uint64_t span = (uint64_t)(*max - *min) + 1;
        uint64_t size = sink->is_sized_by_cells ? span : MAX(sink->size[axis], (uint64_t)*max + 1);
        int64_t shift = -(int64_t)(size / 2);
        bool fits = *min + shift >= grid.min[axis] && *max + shift <= grid.max[axis];
        loader->shift[axis] = fits ? shift : -(*max - (*max - *min) / 2);
        *min += loader->shift[axis];
        *max += loader->shift[axis];
    }
}

static ndlife_status fit_to_grid(struct loader *loader, const struct sink *sink) {
    if (loader->unplaced.population) centre(loader, sink);
    TRY(grid_check_fit(loader->world, &loader->bounds, "the pattern"));
    return strip_log_replay(&loader->unplaced, add_shifted, loader);
}

static ndlife_status add_folded(void *user, const struct compact_form *form, number_take_fn *take, void *reader,
                                const char **flaw) {
    return world_load_compact(((struct loader *)user)->world, form, take, reader, flaw);
}

static ndlife_status read_source(struct loader *loader, const char *format_name) {
    const struct format *format;
    TRY(format_for_input(loader->source, format_name, &format));
    struct sink *sink = calloc(1, sizeof *sink);
    if (!sink) return FAIL(loader->source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    sink->begin = make_world;
    sink->take = add_strips;
    sink->take_folded = add_folded;
    sink->user = loader;
    sink->asked_dims = loader->dims;
    sink->most_dims = ENGINE_MAX_DIMS;
    ndlife_status status = format->read(loader->source, sink);
    if (!status) status = sink_flush(sink);
    if (!status) status = blame_whole_file(loader, fit_to_grid(loader, sink));
    if (loader->unplaced.context) strip_log_empty(&loader->unplaced);
    free(sink);
    return status;
}

/* `status` is that of opening the source, which is closed here. */
static ndlife_status load(struct source *source, ndlife_status status, const char *format, unsigned dims,
                          const char *rule, ndlife_world **world) {
    struct loader loader = {.source = source, .dims = dims, .rule = rule, .bounds = empty_box};
    if (!status) status = source_conclude(source, read_source(&loader, format));
    if (status == NDLIFE_OUT_OF_MEMORY && source)
        source_blame(source, source->line, "%s", ndlife_message(source->context));
    source_close(source);
    if (status) ndlife_world_free(loader.world);
    *world = status ? NULL : loader.world;
    return status;
}

ndlife_status ndlife_world_load_from(ndlife_context *context, const char *name, ndlife_read_fn *read, void *user,
                                     const char *format, unsigned dims, const char *rule, ndlife_world **world) {
    struct source *source;
    ndlife_status status = source_open_from(context, name, read, user, &source);
    return load(source, status, format, dims, rule, world);
}

static ndlife_status read_span(void *user, void *bytes, size_t capacity, size_t *got) {
    struct span *rest = user;
    *got = MIN(capacity, span_length(*rest));
    memcpy(bytes, rest->at, *got);
    rest->at += *got;
    return NDLIFE_OK;
}

ndlife_status ndlife_world_parse(ndlife_context *context, const void *bytes, size_t size, const char *format,
                                 unsigned dims, const char *rule, ndlife_world **world) {
    const char *text = size ? bytes : "";
    return ndlife_world_load_from(context, "<text>", read_span, &(struct span){text, text + size}, format, dims, rule,
                                  world);
}

ndlife_status ndlife_world_load(ndlife_context *context, const char *path, const char *format, unsigned dims,
                                const char *rule, ndlife_world **world) {
    struct span text = span_of(path);
    struct apgcode code;
    if (apgcode_split(text, &code) && access(path, F_OK))
        return ndlife_world_load_from(context, path, read_span, &text, format, dims, rule, world);
    struct source *source;
    ndlife_status status = source_open(context, path, &source);
    return load(source, status, format, dims, rule, world);
}
