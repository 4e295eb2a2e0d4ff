/* What only bricks do: repacking their keys, and starting a generation again when a range overflows. */
#include "base/context.h"
#include "engines/brick/layout.h"
#include "support/twin.h"

#include <string.h>

static const struct back_end { const char *engine, *shape; } native = {"cpu-brick", NULL}, device = {"cl-brick", "gpu"};

static int open_context(void **state) {
    const struct back_end *back_end = *state;
    *state = context_for(back_end->engine, back_end->shape);
    return 0;
}

static int close_context(void **state) {
    ndlife_context_free(*state);
    return 0;
}

static struct box bounds_of(const struct twin *twin) {
    struct box bounds = empty_box;
    assert_ok(twin->context, ndlife_world_bounds(twin->world, bounds.min, bounds.max));
    return bounds;
}

static struct brick_layout layout_of(const struct twin *twin) {
    struct box bounds = bounds_of(twin);
    return brick_layout_for(twin->oracle.dims, &bounds);
}

/* The last coordinate of the largest square or cube at the origin whose keys have so many words. */
static int64_t widest_extent(unsigned dims, unsigned key_words) {
    int64_t extent = 0;
    for (int64_t bit = INT64_C(1) << 62; bit; bit /= 2) {
        struct box cube = {{0}, {extent + bit, extent + bit, extent + bit}};
        if (brick_layout_for(dims, &cube).key_words <= key_words) extent += bit;
    }
    return extent;
}

/* Conway's glider, heading up x and y, in a box that ends at `last` on every axis. In 3D it has two layers. */
static void add_glider(struct twin *twin, int64_t last) {
    static const int64_t glider[][2] = {{1, 2}, {0, 1}, {2, 0}, {1, 0}, {0, 0}};
    for (int64_t layer = 0; layer + 1 < twin->oracle.dims; layer++)
        for (size_t i = 0; i < COUNT_OF(glider); i++)
            twin_add(twin, (int64_t[]){last - glider[i][0], last - glider[i][1], last - layer}, 1);
}

static void fly_past_the_margin(struct twin *twin, uint64_t generations) {
    assert_ok(twin->context, ndlife_world_prepare(twin->world, 1));
    struct brick_layout first = layout_of(twin);
    size_t population = twin->oracle.count;
    twin_step(twin, generations);
    struct box bounds = bounds_of(twin);
    assert_false(brick_layout_holds(&first, twin->oracle.dims, &bounds));
    assert_int_equal(twin->oracle.count, population);
}

static void gliders_fly_past_the_margin(void **state) {
    struct twin twin = twin_new(*state, 2, "B3/S23");
    add_glider(&twin, 2);
    add_glider(&twin, widest_extent(2, 1) - 24);
    fly_past_the_margin(&twin, 300);
    assert_int_equal(layout_of(&twin).key_words, 1);
    twin_free(&twin);
}

static void keys_gain_a_word_in_mid_run(void **state) {
    for (unsigned dims = 2; dims <= 3; dims++) {
        struct twin twin = twin_new(*state, dims, dims == 2 ? "B3/S23" : "B6/S567");
        for (int64_t i = 0; i < 1 << dims; i++)
            twin_add(&twin, (int64_t[]){i & 1, i >> 1 & 1, i >> 2}, 1); /* a block */
        add_glider(&twin, widest_extent(dims, dims - 1));
        assert_int_equal(layout_of(&twin).key_words, dims - 1);
        fly_past_the_margin(&twin, 100);
        assert_int_equal(layout_of(&twin).key_words, dims);
        twin_free(&twin);
    }
}

/* A cell on the corner of its brick reaches 2^6 bricks, and three times as many for each axis after the sixth. */
static void explosive_growth_overflows_the_ranges(void **state) {
    static const struct {
        unsigned dims, seeds;
        uint64_t generations;
        const char *rule;
    } plans[] = {{3, 200, 3, "B1-26/S0-26"}, {7, 12, 1, "B1/S0"}, {12, 1, 1, "B1/S0"}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct twin twin = twin_new(*state, plans[i].dims, plans[i].rule);
        for (int64_t seed = 0; seed < plans[i].seeds; seed++)
            twin_add(&twin, (int64_t[ORACLE_MAX_DIMS]){16 * (seed % 3), 16 * (seed % 5), 16 * seed}, 1);
        twin_step(&twin, plans[i].generations);
        assert_true(twin.oracle.count > 300 * plans[i].seeds);
        twin_free(&twin);
    }
}

struct activity {
    uint64_t bytes, waits, steps, edits;
};

static void count_launches(void *user, const ndlife_stage_info *stage) {
    struct activity *activity = user;
    if (!strcmp(stage->name, "brick step")) activity->steps = stage->launches;
    if (!strcmp(stage->name, "edit")) activity->edits = stage->launches;
}

static struct activity activity_in(struct twin *twin, uint64_t generations) {
    struct activity activity = {0};
    uint64_t up[2], down[2];
    assert_ok(twin->context, ndlife_take_profile(twin->context, NULL, NULL, NULL));
    ndlife_transferred_bytes(twin->context, &up[0], &down[0]);
    assert_ok(twin->context, ndlife_world_step(twin->world, generations));
    ndlife_transferred_bytes(twin->context, &up[1], &down[1]);
    assert_ok(twin->context, ndlife_take_profile(twin->context, count_launches, &activity, &activity.waits));
    activity.bytes = up[1] - up[0] + down[1] - down[0];
    return activity;
}

static void only_counters_travel_even_in_a_repack(void **state) {
    enum { BLOCKS = 10000, KEY_BYTES = 8 * BLOCKS, STEADY = 4 };
    struct twin twin = twin_new(*state, 2, "B3/S23");
    int64_t(*cells)[2] = test_malloc(4 * BLOCKS * sizeof *cells);
    for (int64_t i = 0; i < 4 * BLOCKS; i++) cells[i][0] = i / 4 * 8 + i % 2, cells[i][1] = i / 2 % 2;
    twin_add(&twin, *cells, 4 * BLOCKS);
    test_free(cells);
    add_glider(&twin, widest_extent(2, 1));
    assert_ok(twin.context, ndlife_world_step(twin.world, 1));

    struct activity steady = activity_in(&twin, STEADY);
    assert_true(steady.steps >= STEADY && !steady.edits);
    assert_in_range(steady.waits, 1, STEADY + 1); /* and one as the call ends */
    assert_in_range(steady.bytes, 1, STEADY * 64);

    struct activity repacking = activity_in(&twin, 36);
    assert_true(repacking.edits > 0);
    assert_in_range(repacking.bytes, 1, KEY_BYTES / 2);
    twin_catch_up(&twin, 0);
    twin_free(&twin);
}

#define ON(back_end, function)                                                                                         \
    { #function " (" #back_end ")", function, open_context, close_context, (void *)&(back_end) }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON(native, gliders_fly_past_the_margin),           ON(device, gliders_fly_past_the_margin),
        ON(native, keys_gain_a_word_in_mid_run),           ON(device, keys_gain_a_word_in_mid_run),
        ON(native, explosive_growth_overflows_the_ranges), ON(device, explosive_growth_overflows_the_ranges),
        ON(device, only_counters_travel_even_in_a_repack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
