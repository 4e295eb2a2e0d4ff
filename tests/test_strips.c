/* Cells in and out as strips, and edits that wake only what they touch, on every engine against the oracle. */
#include "base/context.h"
#include "support/twin.h"

#include <string.h>

static const struct {
    const char *engine, *shape;
} back_ends[] = {{"cpu-hash", NULL}, {"cpu-brick", NULL}, {"cpu-tile", NULL}, {"cl-tile", "cpu"}, {"cl-tile", "gpu"}};

struct gathering {
    struct oracle cells;
    size_t count; /* with any repeats */
};

static ndlife_status gather(void *user, const int64_t *strips, size_t count) {
    struct gathering *gathering = user;
    unsigned dims = gathering->cells.dims;
    int64_t *cells = test_malloc(count * 64 * dims * sizeof *cells), *cell = cells;
    for (const int64_t *strip = strips; count--; strip += dims + 1) {
        assert_true(strip[dims] & 1);
        for (int bit = 0; bit < 64; bit++) {
            if (!((uint64_t)strip[dims] >> bit & 1)) continue;
            memcpy(cell, strip, dims * sizeof *cell);
            *cell += bit;
            cell += dims;
        }
    }
    gathering->count += (size_t)(cell - cells) / dims;
    oracle_add(&gathering->cells, cells, (size_t)(cell - cells) / dims);
    test_free(cells);
    return NDLIFE_OK;
}

static void assert_strips_match(struct twin *twin, const int64_t *min, const int64_t *max) {
    unsigned dims = twin->oracle.dims;
    struct gathering found = {.cells.dims = dims};
    struct oracle expected = {.dims = dims};
    oracle_add(&expected, twin->oracle.cells, twin->oracle.count);
    oracle_keep(&expected, min, max, true);
    assert_ok(twin->context, ndlife_world_visit_strips(twin->world, min, max, gather, &found));
    assert_int_equal(found.count, expected.count);
    assert_int_equal(oracle_digest(&found.cells), oracle_digest(&expected));
    oracle_free(&found.cells);
    oracle_free(&expected);
}

static void add_strips(struct twin *twin, const int64_t *strips, size_t count) {
    struct gathering gathering = {.cells = twin->oracle};
    gather(&gathering, strips, count);
    twin->oracle = gathering.cells;
    assert_ok(twin->context, ndlife_world_add_strips(twin->world, strips, count));
}

/* Without twin_step's comparison, which would bring the tiles to the host. */
static void step_in_place(struct twin *twin, uint64_t generations) {
    assert_ok(twin->context, ndlife_world_step(twin->world, generations));
    while (generations--) assert_true(oracle_step(&twin->oracle));
}

static int64_t near_origin(uint64_t *seed, unsigned axis, unsigned dims) {
    uint64_t side = axis == 0 ? 120 : dims == 2 ? 100 : dims == 3 ? 20 : 5;
    return (int64_t)(random_next(seed) % side) - (int64_t)side / 2;
}

static uint64_t sparse_mask(uint64_t *seed) {
    uint64_t half = random_next(seed);
    return half & random_next(seed);
}

static void edit_at_random(ndlife_context *context, unsigned dims, const char *rule, uint64_t generations) {
    enum { STRIPS = 40, MOST_DIMS = 5 };
    uint64_t seed = dims;
    struct twin twin = twin_new(context, dims, rule);
    for (int round = 0; round < 6; round++) {
        int64_t strips[STRIPS * (MOST_DIMS + 1)], min[MOST_DIMS], max[MOST_DIMS];
        for (unsigned i = 0; i < STRIPS * (dims + 1); i++)
            strips[i] = i % (dims + 1) < dims ? near_origin(&seed, i % (dims + 1), dims)
                                              : (int64_t)(sparse_mask(&seed) >> (dims - 2) * 16 | 1);
        for (unsigned axis = 0; axis < dims; axis++) {
            int64_t a = near_origin(&seed, axis, dims), b = near_origin(&seed, axis, dims);
            min[axis] = round % 2 && axis ? INT64_MIN : MIN(a, b);
            max[axis] = MAX(a, b);
        }
        add_strips(&twin, strips, STRIPS);
        assert_strips_match(&twin, min, max);
        step_in_place(&twin, generations);
        assert_strips_match(&twin, min, max);
        twin_clear(&twin, min, max);
        step_in_place(&twin, generations);
    }
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 0);
    twin_free(&twin);
}

/* A lone cell is at rest under this rule, so each edit meets sleeping tiles. */
static void edit_among_sleepers(ndlife_context *context, unsigned dims) {
    uint64_t rest = dims == 2 ? 32 : 4;
    struct twin twin = twin_new(context, dims, "B2/S0-8");
    int64_t strip[] = {95, 0, 0, 1};
    strip[dims] = 1;
    add_strips(&twin, strip, 1);
    step_in_place(&twin, rest);
    twin_clear(&twin, (int64_t[]){95, 0, 0}, (int64_t[]){95, 0, 0});
    step_in_place(&twin, rest); /* the older state must not bring the cell back */
    strip[0] = 47;
    add_strips(&twin, strip, 1);
    step_in_place(&twin, rest); /* nor take this one away */
    twin_step(&twin, rest / 4);
    assert_int_equal(twin.oracle.count, 1);
    twin_free(&twin);
}

static void strips_on_the_edges(ndlife_context *context) {
    struct twin twin = twin_new(context, 2, "B3/S23");
    add_strips(&twin, (int64_t[]){INT64_MIN, 0, 3, INT64_MIN, 1, 3, INT64_MAX - 1, 0, 3, INT64_MAX - 1, 1, 3}, 4);
    step_in_place(&twin, 2);
    assert_strips_match(&twin, (int64_t[]){INT64_MIN, INT64_MIN}, (int64_t[]){INT64_MAX, INT64_MAX});
    assert_fails(context, ndlife_world_add_strips(twin.world, (int64_t[]){INT64_MAX, 5, 3}, 1), NDLIFE_OUT_OF_RANGE,
                 "past the range of int64");
    twin_step(&twin, 1);
    assert_int_equal(twin.oracle.count, 8);
    twin_free(&twin);
}

static void every_back_end_takes_and_gives_strips(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(back_ends); i++) {
        ndlife_context *context = context_for(back_ends[i].engine, back_ends[i].shape);
        edit_at_random(context, 2, "B3/S23", 8);
        edit_among_sleepers(context, 2);
        strips_on_the_edges(context);
        if (!back_ends[i].shape || !strcmp(back_ends[i].shape, "gpu")) {
            edit_at_random(context, 3, "B5/S2-7", 1);
            edit_among_sleepers(context, 3);
        }
        if (!back_ends[i].shape) edit_at_random(context, 5, "B9/S0-9", 1);
        ndlife_context_free(context);
    }
}

static void add_download(void *bytes, const ndlife_stage_info *stage) {
    if (!strcmp(stage->name, "download")) *(uint64_t *)bytes += stage->bytes;
}

static ndlife_status ignore(void *user, const int64_t *strips, size_t count) {
    (void)user, (void)strips, (void)count;
    return NDLIFE_OK;
}

static void a_thin_box_leaves_the_world_on_the_device(void **state) {
    (void)state;
    ndlife_context *context = context_for("cl-tile", "gpu");
    ndlife_world *world;
    uint64_t thin = 0, whole = 0;
    const int64_t min[] = {INT64_MIN, 0}, max[] = {INT64_MAX, 7};
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){96, 4800}, 2, 0.3, 1, 1, 0, NULL, NULL));
    assert_ok(context, ndlife_world_step(world, 8));
    assert_ok(context, ndlife_world_visit_strips(world, min, max, ignore, NULL));
    assert_ok(context, ndlife_world_clear(world, min, max));
    assert_ok(context, ndlife_world_add_strips(world, (int64_t[]){0, 0, 7}, 1));
    assert_ok(context, ndlife_world_step(world, 8));
    assert_ok(context, ndlife_take_profile(context, add_download, &thin, NULL));
    assert_ok(context, ndlife_world_visit_strips(world, NULL, NULL, ignore, NULL));
    assert_ok(context, ndlife_take_profile(context, add_download, &whole, NULL));
    assert_in_range(thin, 1, whole / 20);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_back_end_takes_and_gives_strips),
                                       cmocka_unit_test(a_thin_box_leaves_the_world_on_the_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
