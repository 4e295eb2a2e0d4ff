#include "support/twin.h"

#include "world/query.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

ndlife_context *context_for(const char *engine, const char *kernel_shape) {
    ndlife_context *context = ndlife_context_new();
    assert_non_null(context);
    assert_ok(context, ndlife_set_engine(context, engine));
    if (kernel_shape) assert_ok(context, ndlife_set_kernel_shape(context, kernel_shape));
    return context;
}

void assert_cursor_matches(ndlife_context *context, ndlife_cursor *cursor, const struct oracle *oracle) {
    enum { MOST_CELLS = 1500 };
    static int64_t cells[MOST_CELLS * ORACLE_MAX_DIMS];
    static uint8_t states[MOST_CELLS];
    size_t dims = oracle->dims, seen = 0, count = 1;
    for (size_t capacity = 1; count; capacity = capacity * 7 % MOST_CELLS, seen += count) {
        assert_ok(context, ndlife_cursor_next_states(cursor, cells, states, capacity, &count));
        assert_in_range(count, 0, capacity);
        assert_in_range(seen + count, 0, oracle->count);
        for (size_t i = 0; i < count * dims; i++)
            if (cells[i] != oracle->cells[seen * dims + i])
                fail_msg("%zuD %s: cell %zu has %" PRId64 " on axis %zu, not %" PRId64, dims, oracle->rule,
                         seen + i / dims, cells[i], i % dims, oracle->cells[seen * dims + i]);
        for (size_t i = 0; i < count; i++)
            if (states[i] != oracle->states[seen + i])
                fail_msg("%zuD %s: cell %zu is in state %u, not %u", dims, oracle->rule, seen + i, states[i],
                         oracle->states[seen + i]);
    }
    ndlife_cursor_free(cursor);
    assert_int_equal(seen, oracle->count);
}

static void assert_bounds_match(const int64_t *min, const int64_t *max, const struct oracle *oracle) {
    for (unsigned axis = 0; axis < oracle->dims; axis++) {
        bool has_min = false, has_max = false;
        for (size_t i = 0; i < oracle->count; i++) {
            int64_t coordinate = oracle->cells[i * oracle->dims + axis];
            assert_true(min[axis] <= coordinate && coordinate <= max[axis]);
            has_min |= coordinate == min[axis];
            has_max |= coordinate == max[axis];
        }
        assert_true(oracle->count ? has_min && has_max : min[axis] > max[axis]);
    }
}

void assert_world_matches(ndlife_context *context, ndlife_world *world, const struct oracle *oracle) {
    uint64_t population = 0, digest = 0;
    assert_ok(context, ndlife_world_population(world, &population));
    if (population != oracle->count)
        fail_msg("%uD %s, generation %" PRIu64 ": %" PRIu64 " cells, not %zu", oracle->dims, oracle->rule,
                 ndlife_world_generation(world), population, oracle->count);
    ndlife_cursor *cursor = NULL;
    assert_ok(context, ndlife_world_read(world, NULL, NULL, &cursor));
    assert_cursor_matches(context, cursor, oracle);
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    assert_ok(context, ndlife_world_bounds(world, min, max));
    assert_bounds_match(min, max, oracle);
    assert_ok(context, ndlife_world_digest(world, &digest));
    assert_int_equal(digest, oracle_digest(oracle));
}

struct twin twin_new(ndlife_context *context, unsigned dims, const char *rule) {
    struct twin twin = {.context = context, .oracle = {.dims = dims, .rule = rule}};
    assert_ok(context, ndlife_world_new(context, dims, rule, &twin.world));
    return twin;
}

void twin_free(struct twin *twin) {
    ndlife_world_free(twin->world);
    oracle_free(&twin->oracle);
}

void twin_add(struct twin *twin, const int64_t *cells, size_t count) {
    assert_ok(twin->context, ndlife_world_add(twin->world, cells, count));
    oracle_add(&twin->oracle, cells, count);
}

void twin_add_states(struct twin *twin, const int64_t *cells, const uint8_t *states, size_t count) {
    assert_ok(twin->context, ndlife_world_add_states(twin->world, cells, states, count));
    oracle_add_states(&twin->oracle, cells, states, count);
}

void twin_scatter(struct twin *twin, uint64_t *seed, size_t count, uint64_t side, const int64_t *corner) {
    size_t dims = twin->oracle.dims;
    int64_t *cells = test_calloc(count * dims, sizeof *cells);
    for (size_t i = 0; i < count * dims; i++)
        cells[i] = (int64_t)(random_next(seed) % side + (corner ? (uint64_t)corner[i % dims] : 0));
    twin_add(twin, cells, count);
    test_free(cells);
}

void twin_add_soup(struct twin *twin, const struct soup_recipe *soup, const int64_t *min, const int64_t *max) {
    assert_ok(twin->context, ndlife_world_add_soup(twin->world, soup->size, soup->axes, soup->density, soup->seed,
                                                   soup->copies, soup->spread, min, max));
    struct oracle made = {.dims = twin->oracle.dims};
    oracle_add_soup(&made, soup);
    if (min) oracle_keep(&made, min, max, true);
    oracle_add(&twin->oracle, made.cells, made.count);
    oracle_free(&made);
}

/* Checks that each cell comes once, as the oracle drops repeats. */
static ndlife_status collect_strips(void *user, const int64_t *strips, size_t count) {
    struct oracle *oracle = user;
    size_t dims = oracle->dims, expected = oracle->count, found = 0;
    int64_t *cells = test_calloc(64 * count * dims + 1, sizeof *cells);
    for (; count--; strips += dims + 1) {
        assert_true(strips[dims] & 1);
        for (int64_t bit = 0; bit < 64; bit++) {
            if (!((uint64_t)strips[dims] >> bit & 1)) continue;
            memcpy(cells + found * dims, strips, dims * sizeof *strips);
            cells[found++ * dims] += bit;
        }
    }
    oracle_add(oracle, cells, found);
    test_free(cells);
    assert_int_equal(oracle->count, expected + found);
    return NDLIFE_OK;
}

void assert_density_matches(struct twin *twin, const struct box *box, const uint64_t *sides) {
    const struct oracle *oracle = &twin->oracle;
    unsigned dims = oracle->dims;
    uint64_t strides[ORACLE_MAX_DIMS], bins = 1;
    for (unsigned axis = 0; axis < dims; axis++) {
        strides[axis] = bins;
        bins *= sides[axis] ? ((uint64_t)box->max[axis] - (uint64_t)box->min[axis]) / sides[axis] + 1 : 1;
    }
    uint64_t *counts = test_calloc(2 * bins, sizeof *counts), *expected = counts + bins;
    for (const int64_t *cell = oracle->cells; cell != oracle->cells + oracle->count * dims; cell += dims) {
        if (!box_holds(box, dims, cell)) continue;
        uint64_t bin = 0;
        for (unsigned axis = 0; axis < dims; axis++)
            if (sides[axis]) bin += ((uint64_t)cell[axis] - (uint64_t)box->min[axis]) / sides[axis] * strides[axis];
        expected[bin]++;
    }
    assert_ok(twin->context, ndlife_world_density(twin->world, box->min, box->max, sides, counts, bins));
    assert_memory_equal(counts, expected, bins * sizeof *counts);
    test_free(counts);
}

static void assert_coarse_density_matches(struct twin *twin, const struct box *box, uint64_t *seed) {
    unsigned dims = twin->oracle.dims;
    uint64_t sides[ORACLE_MAX_DIMS];
    for (unsigned axis = 0; axis < dims; axis++) {
        uint64_t span = (uint64_t)box->max[axis] - (uint64_t)box->min[axis],
                 parts = random_next(seed) % (40 / dims / dims + 2);
        sides[axis] = parts && span / parts < UINT64_MAX ? span / parts + 1 : 0;
    }
    assert_density_matches(twin, box, sides);
}

void assert_box_matches(struct twin *twin, const int64_t *min, const int64_t *max, uint64_t *seed) {
    unsigned dims = twin->oracle.dims;
    struct oracle inside = {.dims = dims}, visited = inside;
    oracle_add_states(&inside, twin->oracle.cells, twin->oracle.states, twin->oracle.count);
    oracle_keep(&inside, min, max, true);
    struct box box = box_between(dims, min, max), bounds;
    uint64_t count, digest;
    assert_ok(twin->context, ndlife_world_count(twin->world, min, max, &count));
    assert_int_equal(count, inside.count);
    uint64_t in_state[NDLIFE_MAX_STATES] = {0}, expected[NDLIFE_MAX_STATES] = {0};
    for (size_t i = 0; i < inside.count; i++) expected[inside.states[i] - 1]++;
    assert_ok(twin->context, ndlife_world_count_states(twin->world, min, max, in_state));
    assert_memory_equal(in_state, expected, sizeof expected);
    assert_ok(twin->context, world_digest(twin->world, &box, &digest));
    assert_int_equal(digest, oracle_digest(&inside));
    assert_ok(twin->context, world_bounds(twin->world, &box, &bounds));
    assert_bounds_match(bounds.min, bounds.max, &inside);
    if (!box_is_empty(&box, dims)) assert_coarse_density_matches(twin, &box, seed);
    ndlife_cursor *cursor;
    assert_ok(twin->context, ndlife_world_read(twin->world, min, max, &cursor));
    assert_cursor_matches(twin->context, cursor, &inside);
    assert_ok(twin->context, ndlife_world_visit_strips(twin->world, min, max, collect_strips, &visited));
    memset(inside.states, 1, inside.count); /* strips carry none */
    assert_int_equal(oracle_digest(&visited), oracle_digest(&inside));
    oracle_free(&inside);
    oracle_free(&visited);
}

void twin_clear(struct twin *twin, const int64_t *min, const int64_t *max) {
    assert_ok(twin->context, ndlife_world_clear(twin->world, min, max));
    oracle_keep(&twin->oracle, min, max, false);
}

void twin_catch_up(struct twin *twin, uint64_t oracle_generation) {
    for (; oracle_generation < ndlife_world_generation(twin->world); oracle_generation++)
        assert_true(oracle_step(&twin->oracle));
    assert_world_matches(twin->context, twin->world, &twin->oracle);
}

void twin_step(struct twin *twin, uint64_t generations) {
    uint64_t before = ndlife_world_generation(twin->world);
    assert_ok(twin->context, ndlife_world_step(twin->world, generations));
    assert_int_equal(ndlife_world_generation(twin->world), before + generations);
    twin_catch_up(twin, before);
}
