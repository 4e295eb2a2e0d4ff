#include "apps/cli/options/start.h"

#include "apps/cli/terminal/console.h"
#include "util/macros.h"

#include <inttypes.h>

static ndlife_status start_from_soup(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const struct soup_size *size = &options->soup;
    unsigned dims =
        options->dims.given ? (unsigned)options->dims.value : MAX(ndlife_rule_dims(options->rule), size->axes);
    if (options->operand_count) return REFUSE("give a file or --soup, not both");
    if (options->input_format) return REFUSE("--input-format is for a file, not for --soup");
    if (dims < size->axes) return REFUSE("the soup has %u dimensions, more than the %u asked for", size->axes, dims);
    TRY_LIBRARY(context, ndlife_world_new(context, dims, options->rule, world));
    return explain(context,
                   ndlife_world_add_soup(*world, size->sides, size->axes, options->density, options->seed.value,
                                         options->copies.value, options->spread.value, NULL, NULL));
}

static ndlife_status make_start(ndlife_context *context, const struct options *options, ndlife_world **world) {
    if (options->soup.axes) return start_from_soup(context, options, world);
    const char *misplaced = options_first_given(options, SOUP_OPTIONS);
    if (misplaced) return REFUSE("--%s needs --soup", misplaced);
    if (!options->operand_count) return REFUSE("no input: give a file, - for standard input, or --soup SIZE");
    return explain(context, ndlife_world_load(context, options->operands[0], options->input_format,
                                              (unsigned)options->dims.value, options->rule, world));
}

ndlife_status start_world(ndlife_context *context, const struct options *options, ndlife_world **world) {
    TRY(make_start(context, options, world));
    if (options->rule) TRY_LIBRARY(context, ndlife_rule_check(context, options->rule, ndlife_world_dims(*world)));
    return NDLIFE_OK;
}

ndlife_status generations_asked(const struct options *options, const ndlife_world *world, uint64_t *generations) {
    uint64_t first = ndlife_world_generation(world);
    if (options->until.given && options->until.value < first)
        return REFUSE("--until %" PRIu64 " is before the input's generation, %" PRIu64, options->until.value, first);
    *generations = options->until.given ? options->until.value - first : options->generations.value;
    return NDLIFE_OK;
}
