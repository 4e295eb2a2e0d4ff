#include "apps/cli/options/start.h"

#include "apps/cli/terminal/console.h"
#include "util/label.h"
#include "util/macros.h"

#include <inttypes.h>
#include <stdlib.h>

static ndlife_status start_from_soup(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const struct soup_size *size = &options->soup;
    unsigned dims =
        options->dims.given ? (unsigned)options->dims.value : MAX(ndlife_rule_dims(options->rule), size->axes);
    if (options->operand_count) return REFUSE("give a file or --soup, not both");
    if (options->input_format) return REFUSE("--input-format is for a file, not for --soup");
    if (options->orientation) return REFUSE("--orient is for copies of a file, not for --soup");
    if (dims < size->axes) return REFUSE("the soup has %u dimensions, more than the %u asked for", size->axes, dims);
    TRY_LIBRARY(context, ndlife_world_new(context, dims, options->rule, world));
    return explain(context,
                   ndlife_world_add_soup(*world, size->sides, size->axes, options->density, options->seed.value,
                                         options->copies.value, options->spread.value, NULL, NULL));
}

static ndlife_status start_from_file(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const char *misplaced = options_first_given(options, SOUP_OPTIONS);
    if (misplaced) return REFUSE("--%s needs --soup", misplaced);
    if (!options->operand_count) return REFUSE("no input: give a file, - for standard input, or --soup SIZE");
    return explain(context, ndlife_world_load(context, options->operands[0], options->input_format,
                                              (unsigned)options->dims.value, options->rule, world));
}

static ndlife_status check_typed_rule(ndlife_context *context, const struct options *options,
                                      const ndlife_world *world) {
    return options->rule ? explain(context, ndlife_rule_check(context, options->rule, ndlife_world_dims(world)))
                         : NDLIFE_OK;
}

static ndlife_status read_pattern(ndlife_context *context, ndlife_world *world, struct pattern_cells *pattern) {
    size_t dims = ndlife_world_dims(world), cell_bytes = dims * sizeof *pattern->cells;
    const char *digits;
    TRY_LIBRARY(context, ndlife_world_population_text(world, &digits));
    uint64_t population = strtoull(digits, NULL, 10); /* which saturates */
    /* The library keeps a second list. */
    if (population > ndlife_spare_memory(context) / (2 * cell_bytes)) {
        complain("out of memory: the pattern has %s cells, too many to list for copying",
                 label_of_decimal(digits).text);
        return NDLIFE_OUT_OF_MEMORY;
    }
    pattern->cells = calloc(population + 1, cell_bytes);
    pattern->states = calloc(population + 1, 1);
    if (!pattern->cells || !pattern->states) return out_of_memory();
    ndlife_cursor *cursor;
    ndlife_status status = ndlife_world_read(world, NULL, NULL, &cursor);
    for (size_t count = 1; !status && count && pattern->count < population; pattern->count += count)
        status = ndlife_cursor_next_states(cursor, pattern->cells + pattern->count * dims,
                                           pattern->states + pattern->count, population - pattern->count, &count);
    ndlife_cursor_free(cursor);
    return explain(context, status);
}

void pattern_cells_free(struct pattern_cells *pattern) {
    free(pattern->cells);
    free(pattern->states);
}

static ndlife_status split_file(ndlife_context *context, ndlife_world *file, ndlife_world **empty,
                                struct pattern_cells *pattern) {
    TRY_LIBRARY(context, ndlife_world_new(context, ndlife_world_dims(file), ndlife_world_rule(file), empty));
    ndlife_world_set_generation(*empty, ndlife_world_generation(file));
    return read_pattern(context, file, pattern);
}

bool start_is_swarm(const struct options *options) {
    return !options->soup.axes && options->operand_count && options_first_given(options, COPY_OPTIONS);
}

ndlife_status start_swarm_parts(ndlife_context *context, const struct options *options, ndlife_world **empty,
                                struct pattern_cells *pattern) {
    if (!options->spread.value && (options->copies.given || options->spread.given || options->orientation))
        return REFUSE("copies of a file need --spread W of at least 1, to be moved by 0 to W - 1 on each axis");
    if (!options->spread.value) return REFUSE("--seed needs --soup, or --copies and --spread");
    ndlife_world *file = NULL;
    ndlife_status status = start_from_file(context, options, &file);
    if (!status) status = check_typed_rule(context, options, file);
    if (!status) status = split_file(context, file, empty, pattern);
    ndlife_world_free(file);
    return status;
}

static ndlife_status start_from_swarm(ndlife_context *context, const struct options *options, ndlife_world **world) {
    struct pattern_cells pattern = {0};
    ndlife_status status = start_swarm_parts(context, options, world, &pattern);
    if (!status)
        status = explain(context, ndlife_world_add_swarm_states(
                                      *world, pattern.cells, pattern.states, pattern.count, options->orientation,
                                      options->seed.value, options->copies.value, options->spread.value, NULL, NULL));
    pattern_cells_free(&pattern);
    return status;
}

ndlife_status start_world(ndlife_context *context, const struct options *options, ndlife_world **world) {
    if (start_is_swarm(options)) return start_from_swarm(context, options, world);
    TRY(options->soup.axes ? start_from_soup(context, options, world) : start_from_file(context, options, world));
    return check_typed_rule(context, options, *world);
}

ndlife_status generations_asked(const struct options *options, const ndlife_world *world, uint64_t *generations) {
    uint64_t first = ndlife_world_generation(world);
    if (options->until.given && options->until.value < first)
        return REFUSE("--until %" PRIu64 " is before the input's generation, %" PRIu64, options->until.value, first);
    *generations = options->until.given ? options->until.value - first : options->generations.value;
    return NDLIFE_OK;
}
