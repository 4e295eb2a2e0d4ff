/* Every variant of the tiles' step, with states and on grids, against cpu-hash. The worlds are larger and run for
 * longer than the oracle could bear, so that tiles sleep and wake across the grid's edges.
 * Usage: test_tile_variants [all], where `all` takes every rule to OpenCL too, at a kernel build each. */
#include "base/memory.h"
#include "base/simd.h"
#include "engines/registry.h"
#include "engines/table_circuit.h"
#include "engines/tile/variants.h"
#include "rule/text.h"
#include "support/twin.h"
#include "tile/gates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOPSIDED_MAP "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ"

static const struct trial {
    unsigned dims;
    const char *rule;
    const char *grid_on_device; /* for those that go to OpenCL without `all` */
} trials[] = {
    {2, "B3/S23", NULL},
    {2, "B2/S345", NULL},
    {2, "B37/S2-i34q", ":K102*+1,53"},
    {2, LOPSIDED_MAP, NULL},
    {2, "B13/S012V", NULL},
    {2, "B2/S34H", NULL},
    {3, "B3/S23", NULL},
    {3, "B4/S4", ":T37,19,9"},
    {3, "B6-8/S4-9", NULL},
    {3, "B5-7,12-13,15/S9-26", NULL},
    {3, "B13/S0246V", NULL},
    {3, "3D0,2..3/2C", NULL},
    {3, "3D3,4/3E", NULL},
    {3, "3D3,5/3H", NULL},
    {4, "B4/S34", NULL},
    {4, "B6,9/S5-70", NULL},
    {5, "B5/S45", NULL},
    {5, "B7,9/S5-20", NULL},
    {7, "B9,/S7-90", NULL},
};

static const char *const grids[][16] = {
    [2] = {"", ":T1,1", ":T2,150", ":T97,3", ":T96,103", ":T55,0", ":P145,49", ":P0,5", ":T100+37,50", ":T5,99-60",
           ":K98*+1,51", ":K3,100*", ":C99,52", ":C2,1", ":S50", ":S101"},
    [3] = {"", ":T1,2,3", ":T33,17,9", ":T64,16,8", ":T31,15,7", ":T40,0,1", ":T3,42,18", ":P35,21,10", ":P0,3,0"},
    [4] = {"", ":T1,2,3,9", ":T9,8,11,3", ":T3,10,0,1", ":P9,3,10,2"},
    [5] = {"", ":T9,2,5,3,6", ":T2,3,1,7,5", ":P3,9,5,0,2"},
    [7] = {":T5,1,3,2,5,3,1", ":P3,5,2,1,3,3,2"},
};

/* The same cells in two engines. */
struct pair {
    ndlife_context *context;
    char name[256];
    struct rule rule;
    struct engine *tiles, *cells;
    struct box start;
    uint64_t seed;
};

static int64_t between(struct pair *pair, int64_t min, int64_t max) {
    return min + (int64_t)(random_next(&pair->seed) % (uint64_t)(max - min + 1));
}

static struct box part_of_start(struct pair *pair) {
    struct box box = pair->start;
    for (unsigned axis = 0; axis < 2; axis++) {
        box.min[axis] = between(pair, box.min[axis], box.max[axis]);
        box.max[axis] = between(pair, box.min[axis], box.max[axis]);
    }
    return box;
}

/* Half are live, and some land on others. */
static void scatter(struct pair *pair, const struct box *box) {
    unsigned dims = pair->rule.dims;
    int64_t volume = 1, strip[ENGINE_MAX_DIMS + 1];
    for (unsigned axis = 0; axis < dims; axis++) volume *= box->max[axis] - box->min[axis] + 1;
    for (int64_t left = volume / (2 * dims - 1) + 1; left; left--) {
        for (unsigned axis = 0; axis < dims; axis++) strip[axis] = between(pair, box->min[axis], box->max[axis]);
        strip[dims] = 1;
        struct strips strips = {dims, 1, strip, left % 2 ? 0 : (unsigned)between(pair, 0, pair->rule.dying_states)};
        assert_ok(pair->context, engine_add(pair->tiles, &strips));
        assert_ok(pair->context, engine_add(pair->cells, &strips));
    }
}

struct answers {
    uint64_t digest, read_digest, binned, states[MOST_STATES];
    struct big count;
    struct box bounds;
};

static struct answers ask(struct engine *engine, const struct box *box) {
    struct answers answers = {0};
    ndlife_context *context = engine->context;
    assert_ok(context, engine->type->prepare(engine, 0));
    assert_ok(context, engine->type->count(engine, box, &answers.count));
    assert_ok(context, engine->type->digest(engine, box, &answers.digest));
    assert_ok(context, engine_digest_by_cells(engine, box, &answers.read_digest));
    assert_ok(context, engine_density(engine, &(struct density_grid){.box = *box, .bins = 1}, &answers.binned));
    if (engine->rule->dying_states) assert_ok(context, engine_count_states(engine, box, answers.states));
    if (*answers.count.limbs) assert_ok(context, engine->type->bounds(engine, box, &answers.bounds));
    return answers;
}

static uint64_t compare(struct pair *pair, struct engine *engine, const struct box *box) {
    struct answers ours = ask(engine, box), theirs = ask(pair->cells, box);
    if (ours.digest != theirs.digest || ours.read_digest != theirs.digest) fail_msg("%s: the cells differ", pair->name);
    assert_int_equal(*ours.count.limbs, *theirs.count.limbs);
    assert_int_equal(ours.binned, theirs.binned);
    assert_memory_equal(ours.states, theirs.states, sizeof ours.states);
    assert_memory_equal(ours.bounds.min, theirs.bounds.min, pair->rule.dims * sizeof(int64_t));
    assert_memory_equal(ours.bounds.max, theirs.bounds.max, pair->rule.dims * sizeof(int64_t));
    return *ours.count.limbs;
}

static uint64_t step(struct pair *pair, uint64_t generations) {
    for (int side = 0; side < 2; side++) {
        struct engine *engine = side ? pair->cells : pair->tiles;
        uint64_t done;
        assert_ok(pair->context, engine->type->prepare(engine, generations));
        assert_ok(pair->context, engine->type->step(engine, generations, &done));
    }
    return compare(pair, pair->tiles, &whole_lattice);
}

static void compare_copy(struct pair *pair, const struct engine_type *type) {
    struct engine *copy;
    assert_ok(pair->context, engine_new(type, pair->context, &pair->rule, &copy));
    assert_ok(pair->context, engine_copy(pair->tiles, copy));
    compare(pair, copy, &whole_lattice);
    engine_free(copy);
}

/* Returns the population after the first generations. */
static uint64_t run_pair(ndlife_context *context, const struct trial *trial, const char *grid, unsigned states) {
    unsigned dims = trial->dims;
    struct pair pair = {.context = context, .seed = states + strlen(grid)};
    sprintf(pair.name, "%s%s", trial->rule, grid);
    assert_ok(context, rule_parse(context, pair.name, dims, &pair.rule));
    sprintf(strchr(pair.name, 0), " with %u states", states);
    pair.rule.dying_states = states - 2;
    assert_ok(context, engine_new(named_engine(context), context, &pair.rule, &pair.tiles));
    assert_ok(context, engine_new(engine_called("cpu-hash"), context, &pair.rule, &pair.cells));
    pair.start = grid_box(&pair.rule.grid, dims);
    for (unsigned axis = 0; axis < dims; axis++)
        if (!pair.rule.grid.sides[axis]) pair.start.min[axis] = -(pair.start.max[axis] = 64 >> (dims + dims / 3));

    /* It starts in a corner, and so must make the tiles across the edges. */
    struct box corner = pair.start;
    for (unsigned axis = 0; axis < dims; axis++) corner.min[axis] = MAX(corner.min[axis], corner.max[axis] - 11);
    scatter(&pair, &corner);
    uint64_t population = step(&pair, 2);
    step(&pair, dims == 2 ? 67 : dims == 3 ? 7 : 1);
    struct box part = part_of_start(&pair);
    scatter(&pair, &pair.start);
    struct soup soup = {.dims = dims, .axes = 2, .seed = 1, .copies = 3, .spread = 2, .density = 0.3, .box = part};
    for (unsigned axis = 0; axis < dims; axis++) soup.size[axis] = axis < soup.axes ? 9 : 1;
    assert_ok(context, engine_add_soup(pair.tiles, &soup));
    assert_ok(context, engine_add_soup(pair.cells, &soup));
    compare(&pair, pair.tiles, &part);
    step(&pair, dims == 2 ? 32 : dims == 3 ? 3 : 1);
    assert_ok(context, pair.tiles->type->clear(pair.tiles, &part));
    assert_ok(context, pair.cells->type->clear(pair.cells, &part));
    step(&pair, dims == 2 ? 24 : dims == 3 ? 3 : 1);
    compare_copy(&pair, pair.tiles->type);
    compare_copy(&pair, pair.cells->type);
    engine_free(pair.tiles);
    engine_free(pair.cells);
    rule_free(context, &pair.rule);
    return population;
}

static const unsigned state_counts[] = {2, 5, 2, 3, 256, 2, 10};

static void every_variant_on_every_grid(void **state) {
    setenv("NDLIFE_SIMD", *state, 1);
    ndlife_context *context = context_for("cpu-tile", NULL);
    bool is_supported = !simd_level(context, &(enum simd_level){0});
    for (size_t i = 0, runs = 0; is_supported && i < COUNT_OF(trials); i++) {
        uint64_t population = 0;
        for (size_t j = 0; j < COUNT_OF(*grids) && grids[trials[i].dims][j]; j++)
            population +=
                run_pair(context, &trials[i], grids[trials[i].dims][j], state_counts[runs++ % COUNT_OF(state_counts)]);
        assert_true(population > 100);
    }
    unsetenv("NDLIFE_SIMD");
    ndlife_context_free(context);
    if (!is_supported) skip();
}

static void some_variants_on_the_device(void **state) {
    ndlife_context *context = context_for("cl-tile", *state);
    for (const struct trial *trial = trials; trial < trials + COUNT_OF(trials); trial++)
        if (trial->grid_on_device) assert_true(run_pair(context, trial, trial->grid_on_device, 5) > 0);
    ndlife_context_free(context);
}

static void every_variant_on_the_device(void **state) {
    ndlife_context *context = context_for("cl-tile", *state);
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        for (size_t j = 1; j < COUNT_OF(*grids) && grids[trials[i].dims][j]; j++)
            run_pair(context, &trials[i], grids[trials[i].dims][j], state_counts[i % COUNT_OF(state_counts)]);
    ndlife_context_free(context);
}

static void the_trials_cover_the_variants(void **state) {
    (void)state;
#define ONE(...) +1 /* NOLINT(bugprone-macro-parentheses) */
    enum { VARIANTS = COMMON_TILE_VARIANTS(ONE) OTHER_TILE_VARIANTS(ONE) };
    ndlife_context *context = ndlife_context_new();
    unsigned covered = 0;
    for (const struct trial *trial = trials; trial < trials + COUNT_OF(trials); trial++) {
        struct rule rule = {0};
        assert_ok(context, rule_parse(context, trial->rule, trial->dims, &rule));
        covered |= 1U << (tile_variant_for(&rule) - tile_variants);
        rule_free(context, &rule);
    }
    assert_int_equal(covered, (1U << VARIANTS) - 1);
    ndlife_context_free(context);
}

/* Returns the number of gates. */
static unsigned assert_circuit_is_table(ndlife_context *context, const struct rule *rule) {
    size_t count;
    uint32_t *words = table_circuit_words(context, rule, &count);
    assert_int_equal(count, FIRST_GATE + words[GATE_COUNT]);
    for (unsigned arrangement = 0; arrangement < ARRANGEMENTS; arrangement++) {
        bool signals[MAX_SIGNALS] = {[SIGNAL_ONE] = true};
        for (unsigned cell = 0; cell < 9; cell++) signals[SIGNAL_CELLS + cell] = arrangement & 256 >> cell;
        for (unsigned bit = 0; bit < 4; bit++) signals[SIGNAL_TOTAL + bit] = __builtin_popcount(arrangement) >> bit & 1;
        for (const uint32_t *gate = words + FIRST_GATE; gate < words + count; gate++) {
            assert_in_range(operand_of(*gate, GATE_OUTPUT), INPUT_SIGNALS, MAX_SIGNALS - 1);
            bool is_set = signals[operand_of(*gate, GATE_SELECTOR)];
            signals[operand_of(*gate, GATE_OUTPUT)] = signals[operand_of(*gate, is_set ? GATE_IF_SET : GATE_IF_CLEAR)];
        }
        assert_int_equal(signals[words[GATE_RESULT]], rule_table_holds(rule, arrangement));
    }
    memory_free(context, words);
    return (unsigned)count - FIRST_GATE;
}

static void circuits_equal_their_tables(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    struct rule rule = {.has_table = true};
    assert_int_equal(assert_circuit_is_table(context, &rule), 0);
    for (uint64_t trial = 0, seed = 1; trial < 24; trial++) {
        for (size_t i = 0; i < COUNT_OF(rule.table); i++) {
            rule.table[i] = i ? UINT64_MAX : UINT64_MAX - 1;
            for (uint64_t draws = 0; draws <= trial % 4; draws++) rule.table[i] &= random_next(&seed);
        }
        assert_in_range(assert_circuit_is_table(context, &rule), 1, 140);
    }
    rule = (struct rule){0};
    assert_ok(context, rule_parse(context, "B37/S2-i34q", 2, &rule));
    assert_in_range(assert_circuit_is_table(context, &rule), 1, 30);
    rule_free(context, &rule);
    ndlife_context_free(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(the_trials_cover_the_variants),
        cmocka_unit_test(circuits_equal_their_tables),
        cmocka_unit_test_prestate(every_variant_on_every_grid, "baseline"),
        cmocka_unit_test_prestate(every_variant_on_every_grid, "avx2"),
        cmocka_unit_test_prestate(every_variant_on_every_grid, "avx512"),
        cmocka_unit_test_prestate(some_variants_on_the_device, "cpu"),
        cmocka_unit_test_prestate(some_variants_on_the_device, "gpu"),
    };
    const struct CMUnitTest all[] = {
        cmocka_unit_test_prestate(every_variant_on_the_device, "cpu"),
        cmocka_unit_test_prestate(every_variant_on_the_device, "gpu"),
    };
    if (argc > 1 && !strcmp(argv[1], "all")) return cmocka_run_group_tests(all, NULL, NULL);
    return cmocka_run_group_tests(quick, NULL, NULL);
}
