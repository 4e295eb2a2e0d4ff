#include "apps/cli/options/start.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"
#include "util/axis.h"
#include "util/label.h"
#include "util/macros.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Before any step, a cell past int64 is the fault of the command line. */
static ndlife_status explain_transform(const ndlife_context *context, ndlife_status status) {
    return explain(context, status) == NDLIFE_OUT_OF_RANGE ? NDLIFE_BAD_INPUT : status;
}

static ndlife_status turn_soup(ndlife_context *context, const char *turn, ndlife_world **world) {
    ndlife_world *soup = *world;
    ndlife_status status = ndlife_world_transform(context, soup, &(ndlife_transform){.turn = turn}, world);
    ndlife_world_free(soup);
    return explain_transform(context, status);
}

ndlife_search_settings start_search_settings(const struct options *options, const char *rule) {
    ndlife_search_settings settings = {.rule = rule,
                                       .dims = (unsigned)options->dims.value,
                                       .axes = options->soup.axes,
                                       .density = options->density,
                                       .symmetry = options->symmetry,
                                       .max_generations = options->max_generations.value,
                                       .max_population = options->max_population.value};
    memcpy(settings.size, options->soup.sides, sizeof settings.size);
    return settings;
}

/* It is the soup of a search. */
static ndlife_status make_symmetric_soup(ndlife_context *context, const struct options *options, ndlife_world **world) {
    if (options->copies.given || options->spread.given) return REFUSE("--symmetry is for one soup, not for copies");
    ndlife_search_settings settings = start_search_settings(options, options->rule);
    ndlife_search *search;
    ndlife_status status = ndlife_search_new(context, &settings, &search);
    if (!status) status = ndlife_search_soup(search, options->seed.value, world);
    ndlife_search_free(search);
    return explain(context, status);
}

static ndlife_status make_soup(ndlife_context *context, const struct options *options, unsigned dims,
                               ndlife_world **world) {
    const struct soup_size *size = &options->soup;
    TRY_LIBRARY(context, ndlife_world_new(context, dims, options->rule, world));
    return explain(context,
                   ndlife_world_add_soup(*world, size->sides, size->axes, options->density, options->seed.value,
                                         options->copies.value, options->spread.value, NULL, NULL));
}

static ndlife_status start_from_soup(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const struct soup_size *size = &options->soup;
    unsigned dims =
        options->dims.given ? (unsigned)options->dims.value : MAX(ndlife_rule_dims(options->rule), size->axes);
    if (options->operand_count) return REFUSE("give a file or --soup, not both");
    if (options->input_format) return REFUSE("--input-format is for a file, not for --soup");
    if (options->orientation) return REFUSE("--orient random is for copies of a file, not for --soup");
    if (dims < size->axes) return REFUSE("the soup has %u dimensions, more than the %u asked for", size->axes, dims);
    TRY(options->symmetry ? make_symmetric_soup(context, options, world) : make_soup(context, options, dims, world));
    return options->turn ? turn_soup(context, options->turn, world) : NDLIFE_OK;
}

static ndlife_status start_from_file(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const char *misplaced = options_first_given(options, SOUP_OPTIONS);
    if (misplaced) return REFUSE("--%s needs --soup", misplaced);
    if (!options->operand_count) return REFUSE("no input: give a file, - for standard input, or --soup SIZE");
    const ndlife_transform *turn = options->turn ? &(ndlife_transform){.turn = options->turn} : NULL;
    ndlife_status status = ndlife_world_load_transformed(context, options->operands[0], options->input_format,
                                                         (unsigned)options->dims.value, options->rule, turn, world);
    return turn ? explain_transform(context, status) : explain(context, status);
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
    bool scatters = options->seed.given || options->copies.given || options->spread.given || options->orientation;
    return !options->soup.axes && options->operand_count && scatters;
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

static ndlife_status start_from_input(ndlife_context *context, const struct options *options, ndlife_world **world) {
    if (start_is_swarm(options)) return start_from_swarm(context, options, world);
    TRY(options->soup.axes ? start_from_soup(context, options, world) : start_from_file(context, options, world));
    return check_typed_rule(context, options, *world);
}

static ndlife_status load_placed(ndlife_context *context, const char *text, unsigned dims, const char *rule,
                                 ndlife_world **pattern) {
    struct place place;
    parse_place(text, &place);
    char *path = strndup(text, place.path_length);
    if (!path) return out_of_memory();
    ndlife_status status = ndlife_world_load_transformed(context, path, NULL, dims, rule, &place.transform, pattern);
    free(path);
    return explain_transform(context, status);
}

static ndlife_status add_placed(ndlife_context *context, const char *text, ndlife_world *world) {
    ndlife_world *pattern = NULL;
    TRY(load_placed(context, text, ndlife_world_dims(world), ndlife_world_rule(world), &pattern));
    ndlife_status status = ndlife_world_place(world, pattern, NULL);
    ndlife_world_free(pattern);
    return explain(context, status);
}

/* With no other input, the first placed file gives the rule, the dimension and the generation. */
static ndlife_status start_from_placed(ndlife_context *context, const struct options *options, ndlife_world **world) {
    const char *misplaced = options_first_given(options, FILE_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS);
    if (misplaced) return REFUSE("--%s is for an input file or --soup, not for --place", misplaced);
    TRY(load_placed(context, options->places[0], (unsigned)options->dims.value, options->rule, world));
    return check_typed_rule(context, options, *world);
}

ndlife_status start_world(ndlife_context *context, const struct options *options, ndlife_world **world) {
    bool only_places = options->place_count && !options->operand_count && !options->soup.axes;
    TRY(only_places ? start_from_placed(context, options, world) : start_from_input(context, options, world));
    for (size_t i = only_places; i < options->place_count; i++) TRY(add_placed(context, options->places[i], *world));
    return NDLIFE_OK;
}

bool start_reads(const struct options *options, const char *path) {
    bool reads = options->operand_count && paths_clash(path, options->operands[0], STDIN_FILENO);
    for (size_t i = 0; i < options->place_count && !reads; i++) {
        struct place place;
        parse_place(options->places[i], &place);
        char placed[PATH_MAX];
        snprintf(placed, sizeof placed, "%.*s", (int)place.path_length, options->places[i]);
        reads = paths_clash(path, placed, STDIN_FILENO);
    }
    return reads;
}

ndlife_status check_window(const char *option, const struct window *window, const ndlife_world *world) {
    unsigned dims = ndlife_world_dims(world);
    if (window->axes <= dims) return NDLIFE_OK;
    return REFUSE("--%s names the axis %s, which a %uD world lacks", option, axis_name(window->axes - 1).text, dims);
}

ndlife_status keep_window(ndlife_context *context, const struct window *window, ndlife_world **world) {
    TRY(check_window("window", window, *world));
    ndlife_world *whole = *world;
    ndlife_status status = ndlife_world_crop(context, whole, window->min, window->max, world);
    ndlife_world_free(whole);
    return explain(context, status);
}

ndlife_status generations_asked(const struct options *options, const ndlife_world *world, uint64_t *generations) {
    uint64_t first = ndlife_world_generation(world);
    if (options->until.given && options->until.value < first)
        return REFUSE("--until %" PRIu64 " is before the input's generation, %" PRIu64, options->until.value, first);
    *generations = options->until.given ? options->until.value - first : options->generations.value;
    return NDLIFE_OK;
}
