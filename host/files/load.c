/* From a file to a world. */
#include "base/strip_transform.h"
#include "base/tree_edit.h"
#include "formats/format.h"
#include "formats/text/apgcode.h"
#include "rule/text.h"
#include "world/compact.h"
#include "world/edit.h"
#include "world/grid_fit.h"
#include "world/trees.h"

#include <stdlib.h>
#include <unistd.h>

struct loader {
    struct source *source;
    unsigned dims;    /* the caller's, or 0 */
    const char *rule; /* the caller's, or null */
    ndlife_world *world;

    const ndlife_transform *given; /* the caller's, or null */
    struct transform transform;    /* that, and then the centring */
    bool is_folded;

    /* Only on a grid, or with a transform. */
    struct box bounds; /* of the cells so far, as the file gives them */
    bool must_centre;
    struct strip_log unplaced; /* cells that wait until their bounds are known */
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
    return transform_parse(loader->source->context, loader->given, sink->stride, &loader->transform);
}

static ndlife_status blame_whole_file(const struct loader *loader, ndlife_status status) {
    if (status == NDLIFE_BAD_INPUT) source_blame(loader->source, 0, "%s", ndlife_message(loader->source->context));
    return status;
}

/* A pattern that does not fit is still read to its end, so that the refusal can give its whole size. */
static ndlife_status add_strips(void *user, const struct strips *strips) {
    struct loader *loader = user;
    TRY(context_check_cancel(loader->source->context));
    if (rule_is_bounded(&loader->world->rule) || loader->given) {
        strips_extend_box(strips, &loader->bounds);
        if (loader->must_centre || loader->given) return strip_log_add(&loader->unplaced, strips);
        if (grid_check_fit(loader->world, &loader->bounds, "")) return NDLIFE_OK;
    }
    return world_add_strips(loader->world, strips);
}

static ndlife_status take_strips(void *loader, const struct strips *strips) {
    return blame_whole_file(loader, add_strips(loader, strips));
}

/* Of the turned pattern. Its dead margins count towards its size, unless only the cells themselves fit. */
static void centre(struct loader *loader, const struct sink *sink) {
    const struct grid *grid = &loader->world->rule.grid;
    struct transform *transform = &loader->transform;
    struct box box = grid_box(grid, transform->dims);
    for (unsigned axis = 0; axis < transform->dims; axis++) {
        unsigned from = transform->turn.from[axis];
        if (!grid->sides[axis] || (sink->has_placed_layers && from >= 2)) continue;
        bool negates = transform->turn.negates[axis];
        wide first = loader->bounds.min[from], last = loader->bounds.max[from];
        wide size = sink->is_sized_by_cells ? last - first + 1 : MAX(sink->size[from], last + 1);
        wide min = negates ? -last : first, max = negates ? -first : last, shift = (negates ? size - 1 : 0) - size / 2;
        if (min + shift < box.min[axis] || max + shift > box.max[axis]) shift = (max - min) / 2 - max;
        transform->offset[axis] = (int64_t)(transform->offset[axis] + shift);
    }
}

static ndlife_status place_cells(struct loader *loader, const struct sink *sink) {
    ndlife_world *world = loader->world;
    if (!loader->unplaced.population) return grid_check_fit(world, &loader->bounds, "the pattern");
    grid_shorten_move(world, &loader->transform);
    if (loader->must_centre) centre(loader, sink);
    TRY(grid_check_image(world, &loader->transform, loader->bounds));
    struct strip_source cells = strip_log_as_source(&loader->unplaced);
    return strips_transform(world->context, &cells, &loader->transform, world_add_strips, world);
}

static ndlife_status transform_folded(struct loader *loader) {
    ndlife_world *loaded = loader->world;
    ndlife_status status = ndlife_world_transform(loaded->context, loaded, loader->given, &loader->world);
    ndlife_world_free(loaded);
    return status;
}

static ndlife_status add_folded(void *user, const struct compact_form *form, number_take_fn *take, void *reader,
                                const char **flaw) {
    struct loader *loader = user;
    loader->is_folded = true;
    return world_load_compact(loader->world, form, take, reader, flaw);
}

static ndlife_status add_tree(void *user, struct tree *tree) {
    struct loader *loader = user;
    ndlife_world *world = loader->world;
    if (!world_tree_engine(world) || tree->dims != world->rule.dims)
        return blame_whole_file(loader, world_list_tree(world, tree, add_strips, loader));
    if (loader->given) TRY(blame_whole_file(loader, tree_transform(tree, &loader->transform)));
    return world_set_tree(world, tree);
}

static ndlife_status read_source(struct loader *loader, const char *format_name) {
    const struct format *format;
    TRY(format_for_input(loader->source, format_name, &format));
    struct sink *sink = calloc(1, sizeof *sink);
    if (!sink) return FAIL(loader->source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    sink->begin = make_world;
    sink->take = take_strips;
    sink->take_folded = add_folded;
    sink->take_tree = add_tree;
    sink->user = loader;
    sink->asked_dims = loader->dims;
    sink->most_dims = ENGINE_MAX_DIMS;
    ndlife_status status = format->read(loader->source, sink);
    if (!status) status = sink_flush(sink);
    if (!status) status = blame_whole_file(loader, place_cells(loader, sink));
    if (!status && loader->is_folded && loader->given) status = transform_folded(loader);
    if (loader->unplaced.context) strip_log_empty(&loader->unplaced);
    free(sink);
    return status;
}

/* `status` is that of opening the source, which is closed here. */
static ndlife_status load(struct source *source, ndlife_status status, const char *format, unsigned dims,
                          const char *rule, const ndlife_transform *transform, ndlife_world **world) {
    struct loader loader = {.source = source, .dims = dims, .rule = rule, .given = transform, .bounds = empty_box};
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
    return load(source, status, format, dims, rule, NULL, world);
}

ndlife_status ndlife_world_parse(ndlife_context *context, const void *bytes, size_t size, const char *format,
                                 unsigned dims, const char *rule, ndlife_world **world) {
    const char *text = size ? bytes : "";
    return ndlife_world_load_from(context, "<text>", source_read_span, &(struct span){text, text + size}, format, dims,
                                  rule, world);
}

ndlife_status ndlife_world_load_transformed(ndlife_context *context, const char *path, const char *format,
                                            unsigned dims, const char *rule, const ndlife_transform *transform,
                                            ndlife_world **world) {
    struct source *source;
    struct span text = span_of(path);
    struct apgcode code;
    ndlife_status status = apgcode_split(text, &code) && access(path, F_OK)
                               ? source_open_from(context, path, source_read_span, &text, &source)
                               : source_open(context, path, &source);
    return load(source, status, format, dims, rule, transform, world);
}

ndlife_status ndlife_world_load(ndlife_context *context, const char *path, const char *format, unsigned dims,
                                const char *rule, ndlife_world **world) {
    return ndlife_world_load_transformed(context, path, format, dims, rule, NULL, world);
}
