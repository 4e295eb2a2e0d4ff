/* From a file to a world. */
#include "formats/format.h"
#include "rule/text.h"
#include "world/compact.h"
#include "world/edit.h"
#include "world/world.h"

#include <stdlib.h>

struct loader {
    struct source *source;
    unsigned dims;    /* the caller's, or 0 */
    const char *rule; /* the caller's, or null */
    ndlife_world *world;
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
    unsigned wanted_dims = loader->dims ? loader->dims : rule_own_dims(rule);
    sink->stride = MAX(sink->dims, wanted_dims);
    ndlife_status status = ndlife_world_new(loader->source->context, sink->stride, rule, &loader->world);
    if (status == NDLIFE_BAD_INPUT) blame_file(loader, sink);
    if (!status && rule && !loader->rule) status = rule_check(loader->source->context, rule, sink->stride, false);
    if (!status) ndlife_world_set_generation(loader->world, sink->generation);
    return status;
}

static ndlife_status add_strips(void *user, const struct strips *strips) {
    struct loader *loader = user;
    TRY(context_check_cancel(loader->source->context));
    ndlife_status status = world_add_strips(loader->world, strips);
    if (status == NDLIFE_BAD_INPUT) source_blame(loader->source, 0, "%s", ndlife_message(loader->source->context));
    return status;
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
    sink->most_dims = ENGINE_MAX_DIMS;
    ndlife_status status = format->read(loader->source, sink);
    if (!status) status = sink_flush(sink);
    free(sink);
    return status;
}

ndlife_status ndlife_world_load(ndlife_context *context, const char *path, const char *format, unsigned dims,
                                const char *rule, ndlife_world **world) {
    struct loader loader = {.dims = dims, .rule = rule};
    ndlife_status status = source_open(context, path, &loader.source);
    if (!status) status = source_conclude(loader.source, read_source(&loader, format));
    if (status == NDLIFE_OUT_OF_MEMORY && loader.source)
        source_blame(loader.source, loader.source->line, "%s", ndlife_message(context));
    source_close(loader.source);
    if (status) ndlife_world_free(loader.world);
    *world = status ? NULL : loader.world;
    return status;
}
