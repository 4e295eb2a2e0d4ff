/* What a bench runs: built-in workloads, a sweep of soups, or the user's own start. */
#include "apps/bench/bench.h"
#include "apps/bench/list.h"
#include "apps/cli/terminal/console.h"
#include "util/macros.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum set { QUICK = 1 << 0, STANDARD = 1 << 1, LARGE = 1 << 2 };

static const int64_t conway_glider[] = {1, 0, 2, 1, 0, 2, 1, 2, 2, 2};
static const int64_t bays_glider[] = {0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 2, 0,
                                      2, 0, 1, 2, 1, 1, 2, 2, 0, 3, 0, 0, 3, 1, 0};
/* Conway's, two cells thick on each further axis. */
#define THICK(x, y) x, y, 0, 0, x, y, 1, 0, x, y, 0, 1, x, y, 1, 1
static const int64_t glider_4d[] = {THICK(1, 0), THICK(2, 1), THICK(0, 2), THICK(1, 2), THICK(2, 2)};

static const struct pattern_row {
    const char *name;
    unsigned dims;
    const int64_t *cells;
    size_t numbers;
} patterns[] = {{"glider", 2, conway_glider, COUNT_OF(conway_glider)},
                {"bays-glider", 3, bays_glider, COUNT_OF(bays_glider)},
                {"glider-4d", 4, glider_4d, COUNT_OF(glider_4d)}};

/* The digests come from an independent program. The large workloads have none, so engines check each other. */
static const struct built_in {
    const char *name;
    unsigned sets;
    const char *start; /* the size of a soup, or the name of a pattern to copy in random orientations */
    double density;
    uint64_t seed, copies, spread;
    const char *rule;
    uint64_t generations, digest;
} built_ins[] = {
    {"dense2", QUICK, "1024x1024", 0.35, 1, 1, 0, "B3/S23", 256, 0xc916844573373cd1},
    {"gliders3", QUICK, "bays-glider", 0, 9, 100000, 20000, "B5/S45", 8, 0xa8a3858a5c25ee0e},
    {"soup2", STANDARD, "4096x4096", 0.35, 1, 1, 0, "B3/S23", 1024, 0xb331ba266a712ddb},
    {"islands2", STANDARD, "16x16", 0.5, 2, 10000, 262144, "B3/S23", 1024, 0x293f916819aaa1f4},
    {"daynight2", STANDARD, "2048x2048", 0.5, 3, 1, 0, "B3678/S34678", 512, 0x4904af59acc6566f},
    {"scatter2", STANDARD | QUICK, "16x16", 0.5, 4, 10000, 262144, "B3/S23", 16, 0xdaa22541ad8fe93a},
    {"soup3", STANDARD, "256x256x256", 0.1, 5, 1, 0, "B3/S23", 48, 0x27a5db817adaf805},
    {"clouds3", STANDARD, "256x256x256", 0.5, 6, 1, 0, "B13-14,17-19/S13-26", 24, 0xbdd49c9f89b9fb4b},
    {"dust3", STANDARD | QUICK, "4x4x4", 0.2, 7, 10000, 1048576, "B3/S23", 6, 0x608b7f0f60d6d7c1},
    {"grow4", STANDARD, "8x8x1x1", 0.5, 17, 1, 0, "B3/S23", 48, 0xa9c666b5642c7f62},
    {"puzzle4", STANDARD, "8x8x1x1", 0.5, 17, 1, 0, "B3/S23", 6, 0x1933bf7eaf541ced},
    {"puzzle6", STANDARD, "8x8x1x1x1x1", 0.5, 17, 1, 0, "B3/S23", 6, 0xe4e6fb782e7af84b},
    {"puzzle7", STANDARD, "8x8x1x1x1x1x1", 0.5, 17, 1, 0, "B3/S23", 6, 0x80bbccf66f8fb064},
    {"swarm2", STANDARD, "glider", 0, 8, 200000, 4000000, "B3/S23", 64, 0x26c39acc11332022},
    {"swarm3", STANDARD, "bays-glider", 0, 9, 200000, 20000, "B5/S45", 16, 0x189457b1bddfe6ee},
    {"swarm4", STANDARD, "glider-4d", 0, 10, 50000, 30000, "B12/S11,15", 8, 0x6b6846f6ce2d9e5b},
    {"large-swarm3", LARGE, "bays-glider", 0, 9, 5000000, 60000, "B5/S45", 8, 0},
    {"large-soup2", LARGE, "16384x16384", 0.35, 1, 1, 0, "B3/S23", 1024, 0},
    {"large-grow3", LARGE, "16x16x16", 0.2, 1, 1, 0, "B3/S456", 1000, 0},
    {"large-dust3", LARGE, "4x4x4", 0.2, 7, 200000, 1048576, "B3/S23", 6, 0},
    {"large-soup3", LARGE, "512x512x512", 0.1, 5, 1, 0, "B3/S23", 48, 0},
    {"large-grow4", LARGE, "8x8x1x1", 0.5, 17, 1, 0, "B3/S23", 96, 0},
};
enum { BUILT_INS = COUNT_OF(built_ins) };
_Static_assert((int)BUILT_INS <= MOST_WORKLOADS, "a bench can hold every workload");

/* In seconds. A set's budget applies only if --workloads names that set and nothing else. */
#define DEFAULT_TIME_LIMIT 20
#define SWEEP_TIME_LIMIT 2
static const struct set_row {
    const char *name;
    enum set set;
    double budget;
} sets[] = {{"quick", QUICK, 55}, {"standard", STANDARD, INFINITY}, {"large", LARGE, 330}};

ndlife_status describe_start(const struct workload *workload, ndlife_world *world) {
    if (workload->kind == SWARM)
        return ndlife_world_add_swarm_states(world, workload->pattern, workload->pattern_states,
                                             workload->pattern_cells, workload->orientation, workload->seed,
                                             workload->copies, workload->spread, NULL, NULL);
    return ndlife_world_add_soup(world, workload->size.sides, workload->size.axes, workload->density, workload->seed,
                                 workload->copies, workload->spread, NULL, NULL);
}

static void set_start(struct workload *workload, const char *start) {
    for (const struct pattern_row *row = patterns; row < patterns + COUNT_OF(patterns); row++) {
        if (strcmp(row->name, start) != 0) continue;
        workload->kind = SWARM;
        workload->size.axes = row->dims;
        workload->pattern = row->cells;
        workload->pattern_cells = row->numbers / row->dims;
        workload->orientation = NDLIFE_ORIENT_RANDOM;
        return;
    }
    parse_soup_size(start, &workload->size);
}

static void add_built_in(struct bench *bench, const struct built_in *row) {
    for (size_t i = 0; i < bench->workload_count; i++)
        if (!strcmp(bench->workloads[i].name, row->name)) return;
    struct workload *workload = &bench->workloads[bench->workload_count++];
    *workload = (struct workload){.density = row->density,
                                  .seed = row->seed,
                                  .copies = row->copies,
                                  .spread = row->spread,
                                  .rule = row->rule,
                                  .generations = row->generations,
                                  .has_digest = row->digest != 0,
                                  .digest_is_known = row->digest != 0,
                                  .digest = row->digest};
    COPY_TEXT(workload->name, row->name);
    set_start(workload, row->start);
}

static ndlife_status refuse_name(struct list_item item) {
    char names[BUILT_INS * 16] = "";
    for (size_t i = 0, used = 0; i < BUILT_INS; i++, used = strlen(names))
        snprintf(names + used, sizeof names - used, ", %s", built_ins[i].name);
    return REFUSE("unknown workload '%.*s'; choose from quick, standard, large%s", item.length, item.text, names);
}

static ndlife_status add_named(struct bench *bench, const char *list) {
    for (struct list_item item = list_first(list); item.text; item = list_next(item)) {
        unsigned set = 0;
        for (size_t i = 0; i < COUNT_OF(sets); i++) {
            if (item_is(item, sets[i].name)) set = sets[i].set;
            if (!strcmp(list, sets[i].name)) bench->budget = sets[i].budget;
        }
        bool is_known = false;
        for (const struct built_in *row = built_ins; row < built_ins + BUILT_INS; row++) {
            if (!(row->sets & set) && !item_is(item, row->name)) continue;
            add_built_in(bench, row);
            is_known = true;
        }
        if (!is_known) return refuse_name(item);
    }
    return NDLIFE_OK;
}

/* Blocks as near to cubes as powers of two allow, each four times the last, for as long as they fit the grid. */
static ndlife_status add_sweep(struct bench *bench, ndlife_context *context) {
    enum { LEAST_BITS = 8, MOST_BITS = 28, GENERATIONS = 16 };
    const struct options *options = bench->options;
    unsigned dims = options->dims.given ? (unsigned)options->dims.value : ndlife_rule_dims(options->rule);
    if (!dims) dims = 2;
    ndlife_world *probe;
    TRY_LIBRARY(context, ndlife_world_new(context, dims, options->rule, &probe));
    uint64_t grid[NDLIFE_MAX_DIMS];
    ndlife_world_grid(probe, grid);
    ndlife_world_free(probe);
    if (options->rule) TRY_LIBRARY(context, ndlife_rule_check(context, options->rule, dims));
    bench->time_limit = SWEEP_TIME_LIMIT;
    for (unsigned bits = LEAST_BITS; bits <= MOST_BITS; bits += 2) {
        struct workload *workload = &bench->workloads[bench->workload_count++];
        *workload =
            (struct workload){.size.axes = dims,
                              .density = 0.35,
                              .seed = 1,
                              .copies = 1,
                              .rule = options->rule,
                              .generations = options->generations.given ? options->generations.value : GENERATIONS};
        for (unsigned axis = 0; axis < dims; axis++) {
            size_t used = strlen(workload->name);
            workload->size.sides[axis] = UINT64_C(1) << (bits + dims - 1 - axis) / dims;
            snprintf(workload->name + used, sizeof workload->name - used, "%s%" PRIu64, axis ? "x" : "",
                     workload->size.sides[axis]);
            if (!grid[axis] || workload->size.sides[axis] <= grid[axis]) continue;
            return --bench->workload_count ? NDLIFE_OK : REFUSE("the grid is too small for the soups of --sweep");
        }
    }
    return NDLIFE_OK;
}

/* It stays a description, from which each candidate makes its own cells. */
static ndlife_status add_own_swarm(struct bench *bench, ndlife_context *context, struct workload *workload) {
    const struct options *options = bench->options;
    TRY(start_swarm_parts(context, options, &workload->start, &bench->own_pattern));
    workload->kind = SWARM;
    workload->rule = ndlife_world_rule(workload->start);
    workload->pattern = bench->own_pattern.cells;
    workload->pattern_states = bench->own_pattern.states;
    workload->pattern_cells = bench->own_pattern.count;
    workload->orientation = options->orientation;
    workload->seed = options->seed.value;
    workload->copies = options->copies.value;
    workload->spread = options->spread.value;
    return explain(context, describe_start(workload, workload->start)); /* to refuse a bad one at once */
}

/* Read once, since it may come from a pipe. */
static ndlife_status add_own(struct bench *bench, ndlife_context *context) {
    const struct options *options = bench->options;
    if (!options->generations.given) return REFUSE("bench needs -g N to time a file or a soup");
    struct workload *workload = &bench->workloads[bench->workload_count++];
    workload->generations = options->generations.value;
    COPY_TEXT(workload->name, options->operand_count ? options->operands[0] : "soup");
    if (start_is_swarm(options)) return add_own_swarm(bench, context, workload);
    workload->kind = OWN_WORLD;
    TRY(start_world(context, options, &workload->start));
    workload->rule = ndlife_world_rule(workload->start);
    return explain(context, ndlife_world_population(workload->start, &workload->first_population));
}

ndlife_status plan_workloads(struct bench *bench, ndlife_context *context) {
    const struct options *options = bench->options;
    bool is_own = options->operand_count || options->soup.axes;
    if (is_own + options->sweep + (options->workloads != NULL) > 1)
        return REFUSE("give only one of a file or --soup, --workloads and --sweep");
    if (options->until.given) return REFUSE("bench takes -g, not --until");
    if (options->generations.given && !options->generations.value) return REFUSE("bench needs -g of at least 1");
    bench->time_limit = DEFAULT_TIME_LIMIT;
    bench->budget = INFINITY;
    if (is_own) return add_own(bench, context);

    const char *misplaced = options_first_given(options, FILE_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS |
                                                             (options->sweep ? 0 : RULE_OPTIONS | STEP_OPTIONS));
    if (misplaced) return REFUSE("--%s needs a file or --soup to time", misplaced);
    return options->sweep ? add_sweep(bench, context)
                          : add_named(bench, options->workloads ? options->workloads : "quick");
}
