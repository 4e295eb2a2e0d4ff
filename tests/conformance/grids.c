/* Dying states, tables and bounded grids, alone and together. */
#include "conformance/suite.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

struct trial {
    unsigned dims;
    char rule[384];
    int64_t sides[ORACLE_MAX_DIMS]; /* of the start, which is centred */
};

static unsigned below(uint64_t *seed, size_t limit) {
    return (unsigned)(random_next(seed) % limit);
}

#define PICK(seed, ...) ((const unsigned[]){__VA_ARGS__}[below(seed, COUNT_OF(((const unsigned[]){__VA_ARGS__})))])

static char *end_of(struct trial *trial) {
    return trial->rule + strlen(trial->rule);
}

static void put_counts(uint64_t *seed, struct trial *trial, unsigned states, int neighbourhood) {
    random_rule(seed, trial->dims, neighbourhood != 'V', trial->rule);
    *strchrnul(trial->rule, 'V') = 0;
    if (neighbourhood == 'H') sprintf(trial->rule, "%s", below(seed, 2) ? "B2/S34" : "B135/S0246");
    if (states > 2) sprintf(end_of(trial), "/%u", states);
    if (neighbourhood) sprintf(end_of(trial), "%c", neighbourhood);
}

static void put_map(uint64_t *seed, char *at) {
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    at += sprintf(at, "MAP%c", base64[below(seed, 32)]); /* no birth on nothing */
    for (unsigned i = 1; i < 86; i++)
        at += sprintf(at, "%c", base64[below(seed, 64) & (i < 85 ? below(seed, 64) : 48)]);
}

/* The count 3 always has some of its letters, so that the rule is never a plain one. */
static void put_letters(uint64_t *seed, unsigned count, char *at) {
    static const char *const letters[] = {"", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"};
    if (count != 3 && below(seed, 2)) return;
    const char *all = letters[MIN(count, 8 - count)];
    at += sprintf(at, "%u%s%.1s", count, *all && below(seed, 2) ? "-" : "", all);
    for (size_t letter = 2; letter < strlen(all); letter++)
        if (below(seed, 2)) at += sprintf(at, "%c", all[letter]);
}

static void put_table(uint64_t *seed, struct trial *trial, unsigned states) {
    if (below(seed, 2)) {
        put_map(seed, trial->rule);
    } else {
        sprintf(trial->rule, "B");
        for (unsigned count = 1; count <= 8; count++) put_letters(seed, count, end_of(trial));
        sprintf(end_of(trial), "/S");
        for (unsigned count = 0; count <= 8; count++) put_letters(seed, count, end_of(trial));
    }
    if (states > 2) sprintf(end_of(trial), "/%u", states);
}

/* A side of 0 leaves the axis unbounded. */
static void put_plain_grid(uint64_t *seed, struct trial *trial, char kind) {
    unsigned dims = trial->dims, certain_axis = below(seed, dims);
    for (unsigned axis = 0; axis < dims; axis++) {
        unsigned side = dims <= 2   ? PICK(seed, 0, 1, 2, 3, 7, 16, 47, 50, 70)
                        : dims == 3 ? PICK(seed, 0, 1, 2, 3, 5, 8, 17, axis ? 9 : 35)
                                    : PICK(seed, 0, 1, 2, 3, 4, axis ? 5 : 9);
        if (axis == certain_axis) side += !side;
        trial->sides[axis] = side ? side : 3;
        if (!axis) sprintf(end_of(trial), ":%c", kind);
        sprintf(end_of(trial), axis ? ",%u" : "%u", side);
    }
}

static void put_skewed_grid(uint64_t *seed, struct trial *trial, char kind) {
    unsigned width = PICK(seed, 1, 2, 3, 6, 21, 50), height = kind == 'S' ? width : PICK(seed, 1, 2, 3, 8, 19, 52);
    char marks[2][16] = {""}, *mark = marks[below(seed, 2)];
    if (kind == 'T') sprintf(mark, "%c%u", below(seed, 2) ? '+' : '-', 1 + below(seed, 60));
    if (kind == 'K') sprintf(mark, "%s", below(seed, 2) ? "*" : "*+1");
    sprintf(end_of(trial), ":%c%u%s", kind, width, marks[0]);
    if (kind != 'S') sprintf(end_of(trial), ",%u%s", height, marks[1]);
    trial->sides[0] = width;
    trial->sides[1] = height;
}

static void scatter_over(struct twin *twin, uint64_t *seed, const struct trial *trial, unsigned states) {
    size_t dims = trial->dims, count = 1;
    for (size_t axis = 0; axis < dims; axis++) count *= (size_t)trial->sides[axis];
    count = count / PICK(seed, 2, 3, 8) + 1;
    int64_t *cells = test_calloc(count * dims, sizeof *cells);
    for (size_t i = 0; i < count * dims; i++)
        cells[i] = below(seed, (size_t)trial->sides[i % dims]) - trial->sides[i % dims] / 2;
    uint8_t *drawn = test_calloc(count, 1);
    for (size_t i = 0; i < count; i++) drawn[i] = (uint8_t)(1 + below(seed, 2) * below(seed, states - 1));
    twin_add_states(twin, cells, drawn, count);
    test_free(drawn);
    test_free(cells);
}

static void pass_through_snapshot(struct twin *twin) {
    void *scratch;
    ndlife_output *output;
    assert_int_equal(scratch_enter(&scratch), 0);
    assert_ok(twin->context, ndlife_output_open(twin->context, "a.ndl", NULL, twin->oracle.dims, &output));
    assert_ok(twin->context, ndlife_output_write(output, twin->world, NULL, NULL));
    assert_ok(twin->context, ndlife_output_commit(output));
    ndlife_output_free(output);
    ndlife_world_free(twin->world);
    assert_ok(twin->context, ndlife_world_load(twin->context, "a.ndl", NULL, 0, NULL, &twin->world));
    assert_int_equal(scratch_leave(&scratch), 0);
}

/* Steps of uneven lengths, with queries, edits and a snapshot between them. */
static void run_trial(void **state, uint64_t *seed, const struct trial *trial, unsigned states) {
    struct twin twin;
    if (!start_twin(state, trial->dims, trial->rule, &twin)) return;
    int64_t min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
    for (unsigned axis = 0; axis < trial->dims; axis++) {
        min[axis] = -(int64_t)below(seed, (size_t)trial->sides[axis] + 3);
        max[axis] = below(seed, (size_t)trial->sides[axis] + 3);
    }
    scatter_over(&twin, seed, trial, 2);
    twin_step(&twin, 1);
    twin_step(&twin, trial->dims <= 2 ? 10 : 3);
    assert_box_matches(&twin, min, max, seed);
    twin_clear(&twin, min, max);
    twin_step(&twin, 1);
    scatter_over(&twin, seed, trial, states);
    twin_step(&twin, 1);
    pass_through_snapshot(&twin);
    twin_step(&twin, trial->dims <= 3 ? 2 : 1);
    twin_free(&twin);
}

static struct trial unbounded_trial(unsigned dims) {
    struct trial trial = {.dims = dims};
    for (unsigned axis = 0; axis < dims; axis++) trial.sides[axis] = (int64_t[]){0, 200, 55, 10, 4}[dims];
    return trial;
}

void dying_states(void **state) {
    uint64_t seed = 20;
    for (unsigned i = 0; i < 16; i++) {
        struct trial trial = unbounded_trial(1 + i % 4);
        unsigned states = (unsigned[]){3, 4, 5, 10, 256}[i % 5];
        put_counts(&seed, &trial, states, i == 5 ? 'H' : i / 4 == 2 ? 'V' : 0);
        run_trial(state, &seed, &trial, states);
    }
    /* Nothing is live for most of this. */
    struct twin twin;
    if (!start_twin(state, 2, "B3/S/256", &twin)) return;
    twin_add(&twin, (int64_t[]){0, 0, 1, 0, 2, 0}, 3);
    twin_step(&twin, 254);
    assert_int_equal(twin.oracle.states[1], 255);
    twin_step(&twin, 1);
    assert_int_equal(twin.oracle.count, 2);
    twin_step(&twin, 1000);
    twin_free(&twin);
}

void tables(void **state) {
    uint64_t seed = 21;
    for (unsigned i = 0; i < 8; i++) {
        struct trial trial = unbounded_trial(2);
        unsigned states = (unsigned[]){2, 3, 2, 40}[i % 4];
        put_table(&seed, &trial, states);
        run_trial(state, &seed, &trial, states);
    }
}

void tori_and_walls(void **state) {
    uint64_t seed = 22;
    for (unsigned i = 0; i < 42; i++) {
        struct trial trial = {.dims = (unsigned[]){2, 3, 4, 2, 3, 2, 1}[i % 7]};
        unsigned states = i % 5 == 4 ? 4 : 2;
        if (trial.dims == 2 && i % 4 == 3)
            put_table(&seed, &trial, states);
        else
            put_counts(&seed, &trial, states, i % 8 == 1 ? 'V' : 0);
        put_plain_grid(&seed, &trial, i % 3 ? 'T' : 'P');
        run_trial(state, &seed, &trial, states);
    }
}

void skewed_grids(void **state) {
    uint64_t seed = 23;
    for (unsigned i = 0; i < 40; i++) {
        struct trial trial = {.dims = 2};
        unsigned states = i % 7 == 6 ? 3 : 2;
        if (i % 5 == 4)
            put_table(&seed, &trial, states);
        else
            put_counts(&seed, &trial, states, i % 11 == 10 ? 'H' : 0);
        put_skewed_grid(&seed, &trial, "TKCS"[i % 4]);
        run_trial(state, &seed, &trial, states);
    }
}

/* They cross the joins of a vast torus, for longer than any halo lasts. */
void gliders_round_a_torus(void **state) {
    static const char *const rules[] = {
        [2] = "B3/S23:T4611686018427387904,1000001", [3] = "B6/S567:T4611686018427387904,1000001,0"};
    for (unsigned dims = 2; dims <= 3; dims++) {
        struct twin twin;
        if (!start_twin(state, dims, rules[dims], &twin)) continue;
        add_glider(&twin, (INT64_C(1) << 61) - 20, 499990, 1);
        add_glider(&twin, 10 - (INT64_C(1) << 61), 100, -1);
        twin_step(&twin, 70);
        twin_step(&twin, 70);
        assert_int_equal(twin.oracle.count, 10 * (dims - 1));
        twin_free(&twin);
    }
}

/* Long keys, and ranges that a cell's records would straddle if they ended anywhere. */
void states_far_apart_and_in_tiny_ranges(void **state) {
    static const char *const rules[] = {"B2/S345/6", "B2-a3/S12e/3", "B2e3/S1c23"};
    uint64_t seed = 24;
    context_of(state)->limits.range_keys = 40;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        struct twin twin;
        if (!start_twin(state, 2, rules[i], &twin)) continue;
        for (unsigned cluster = 0; cluster < 3; cluster++)
            twin_scatter(&twin, &seed, 40, 10,
                         (int64_t[]){(int64_t)random_next(&seed) / 2, (int64_t)random_next(&seed) / 2});
        twin_step(&twin, 6);
        twin_free(&twin);
    }
}

/* Whether it stops in a step or in the copying of a halo, the world goes on from there. */
void cancellation_on_a_torus_leaves_the_world_whole(void **state) {
    static const char *const rules[] = {"B3/S23:T30,21", "B2/S345/4:T30,21"};
    uint64_t seed = 25;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        struct twin twin;
        if (!start_twin(state, 2, rules[i], &twin)) continue;
        twin_scatter(&twin, &seed, 200, 21, (int64_t[]){-10, -10});
        twin_step(&twin, 1);
        for (unsigned calls = 1; calls <= 12; calls++) {
            uint64_t before = ndlife_world_generation(twin.world);
            unsigned left = calls;
            ndlife_set_cancel(twin.context, count_down, &left);
            ndlife_status status = ndlife_world_step(twin.world, 100000);
            ndlife_set_cancel(twin.context, NULL, NULL);
            assert_fails(twin.context, status, NDLIFE_CANCELLED, "last finished generation");
            twin_catch_up(&twin, before);
        }
        twin_free(&twin);
    }
}

/* On the unbounded axis of a tube, cells may lie on the edge of int64. */
void a_tube_ends_at_the_edge(void **state) {
    struct twin twin;
    if (!start_twin(state, 2, "B3/S23:T200,0", &twin)) return;
    add_glider(&twin, 90, INT64_MAX - 8, 1);
    twin_add(&twin, (int64_t[]){-92, INT64_MAX, -91, INT64_MAX, -92, INT64_MAX - 1, -91, INT64_MAX - 1}, 4);
    assert_fails(twin.context, ndlife_world_step(twin.world, 100), NDLIFE_OUT_OF_RANGE, "int64");
    twin_catch_up(&twin, 0);
    assert_false(oracle_step(&twin.oracle));
    twin_free(&twin);
}

/* The R-pentomino's populations after 80 generations, from bgolly 3.3. */
void grids_are_joined_as_in_golly(void **state) {
    static const struct {
        const char *rule;
        size_t population;
    } cases[] = {
        {"B3/S23:T24,13", 38},    {"B3/S23:P24,13", 6},   {"B3/S23:T24+7,13", 35},
        {"B3/S23:T24,13-2", 18},  {"B3/S23:K24*,13", 23}, {"B3/S23:K24*+1,13", 55},
        {"B3/S23:K13,24*+1", 39}, {"B3/S23:C24,13", 31},  {"B3/S23:S16", 31},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct twin twin;
        if (!start_twin(state, 2, cases[i].rule, &twin)) continue;
        twin_add(&twin, (int64_t[]){0, -1, 1, -1, -1, 0, 0, 0, 0, 1}, 5);
        twin_step(&twin, 80);
        assert_int_equal(twin.oracle.count, cases[i].population);
        twin_free(&twin);
    }
}
