/* The paths of cl-sort that only huge worlds take, reached by lowering the limits. The conformance suite has the rest.
 */
#include "base/memory.h"
#include "opencl/device.h"
#include "support/twin.h"

static void live_arrays_span_many_buffers(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 2048;
    struct twin twin = twin_new(context, 2, "B3/S023");
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, 3000, 90, NULL);
    twin_step(&twin, 3);
    assert_true(twin.oracle.count * sizeof(uint32_t) > 3 * context->limits.buffer_bytes);
    twin_free(&twin);
    assert_int_equal(context->memory_used, 0);
    ndlife_context_free(context);
}

/* The buffers hold 750 records, and each inner cell of a solid cube gets 729 of them. */
static void overfull_ranges_are_split(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 3000;
    struct twin twin = twin_new(context, 6, "B1,/S60-728");
    uint64_t seed = 2;
    twin_scatter(&twin, &seed, 300, 3, NULL);
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Opposite corners of a box with 8 bits an axis leave no bit for the flag of a record. */
static void keys_may_fill_their_width(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    struct twin twin = twin_new(context, 4, "B2/S0V");
    for (int64_t i = 0; i < 250; i++) twin_add(&twin, (int64_t[]){i, i, i, i}, 1);
    twin_step(&twin, 1);
    assert_int_equal(twin.oracle.count, 250);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void offsets_beyond_a_buffer_are_an_error(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 2048;
    struct twin twin = twin_new(context, 6, "B3/S23");
    uint64_t seed = 3;
    twin_scatter(&twin, &seed, 10, 2, NULL);
    assert_fails(context, ndlife_world_step(twin.world, 1), NDLIFE_OUT_OF_MEMORY, "allows buffers of");
    assert_world_matches(context, twin.world, &twin.oracle);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Boxes whose sides fall before, between and within the clusters' margins, and then on the cells. */
static void assert_boxes_match(struct twin *twin, uint64_t *seed) {
    static const int64_t ends[][2] = {{-1000, -500}, {-1000, 5}, {-1, 20}, {3, 3}, {7, 1000}, {50, 60}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        int64_t min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
        for (unsigned axis = 0; axis < twin->oracle.dims; axis++) {
            bool is_cut = axis == 0 || axis + 1 == twin->oracle.dims;
            min[axis] = is_cut ? ends[i][0] : INT64_MIN;
            max[axis] = is_cut ? ends[i][1] : INT64_MAX;
        }
        assert_box_matches(twin, min, max, seed);
    }
}

/* Keys with many spans, in several pages and pieces. In 12D the layout's tables exceed the small buffers, so the digest
 * falls back to the host; the large buffers take them. */
static void scattered_cells_are_queried_and_cleared(void **state) {
    static const struct {
        unsigned dims;
        size_t buffer_bytes;
    } plans[] = {{2, 2048}, {12, 2048}, {12, 0}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ndlife_context *context = context_for("cl-sort", *state);
        context->limits.buffer_bytes = plans[i].buffer_bytes;
        struct twin twin = twin_new(context, plans[i].dims, "B2/S0V");
        struct device *device;
        assert_ok(context, device_open(context, &device));
        uint64_t seed = 4;
        twin_scatter(&twin, &seed, 20, UINT64_C(1) << 62, NULL);
        twin_scatter(&twin, &seed, 900, 40, NULL);
        assert_ok(context, ndlife_world_prepare(twin.world, 1));
        device->pace_bytes = 300 * sizeof(uint64_t) * plans[i].dims;
        int64_t min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
        for (unsigned axis = 0; axis < plans[i].dims; axis++) {
            min[axis] = axis ? 0 : 10;
            max[axis] = axis ? INT64_MAX : 15;
        }
        twin_clear(&twin, min, max);
        assert_boxes_match(&twin, &seed);
        assert_world_matches(context, twin.world, &twin.oracle);
        twin_free(&twin);
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

static void soups_are_made_on_the_device(void **state) {
    static const struct {
        struct soup_recipe recipe;
        size_t buffer_bytes;
        bool is_on_device;
    } plans[] = {
        {{{150, 60}, 2, 0.4, 1, 1, 0}, 2048, true},        /* in many pages */
        {{{70, 9}, 2, 0.4, 2, 30, 90}, 0, true},           /* copies that overlap */
        {{{3, 2}, 2, 0.9, 3, 40000, 100000}, 0, true},     /* 64-bit keys */
        {{{70, 9}, 2, 0.4, 4, 30, 90}, 2048, false},       /* too many to sort in one buffer */
        {{{3, 2}, 2, 0.9, 5, 1000, 1000000000}, 0, false}, /* too scattered */
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ndlife_context *context = context_for("cl-sort", *state);
        context->limits.buffer_bytes = plans[i].buffer_bytes;
        struct twin twin = twin_new(context, 2, "B3/S23");
        twin_add_soup(&twin, &plans[i].recipe, (int64_t[]){2, 1}, (int64_t[]){INT64_MAX, INT64_MAX});
        assert_ok(context, ndlife_world_prepare(twin.world, 1));
        uint64_t up, down;
        ndlife_transferred_bytes(context, &up, &down);
        assert_int_equal(up < twin.oracle.count * sizeof(uint32_t), plans[i].is_on_device);
        assert_world_matches(context, twin.world, &twin.oracle);
        if (twin.oracle.count < 10000) twin_step(&twin, 1);
        twin_free(&twin);
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

/* Small clusters far apart. Ranges of them are ranked in the CPU shape, and fill tiles unevenly in the GPU shape. */
static void scatter_clusters(struct twin *twin, size_t clusters, size_t cells, uint64_t spread) {
    uint64_t seed = 5;
    for (size_t i = 0; i < clusters; i++) {
        int64_t corner[ORACLE_MAX_DIMS];
        for (unsigned axis = 0; axis < twin->oracle.dims; axis++) corner[axis] = (int64_t)(random_next(&seed) % spread);
        twin_scatter(twin, &seed, cells, 3, corner);
    }
}

static void scattered_clusters_are_right(void **state) {
    static const struct {
        const char *rule;
        unsigned dims;
        size_t clusters, cells;
        uint64_t spread;
    } plans[] = {
        {"B3/S23", 3, 150, 7, 1 << 20},
        {"B1/S", 3, 150, 1, 3000}, /* outgrows its page, and has more values than a slot holds */
        {"B4/S2-9", 4, 30, 9, 2000},
        {"B3/S23", 2, 3000, 6, 1 << 18},
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ndlife_context *context = context_for("cl-sort", *state);
        struct twin twin = twin_new(context, plans[i].dims, plans[i].rule);
        scatter_clusters(&twin, plans[i].clusters, plans[i].cells, plans[i].spread);
        twin_step(&twin, 1);
        assert_true(twin.oracle.count > plans[i].clusters);
        twin_free(&twin);
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

static bool is_in_box(const int *offset, unsigned dims, int range) {
    (void)offset, (void)dims, (void)range;
    return true;
}

static void scattered_clusters_are_right_at_range_2(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    struct twin twin = twin_new(context, 3, "R2,C2,S2-6,B5");
    twin.oracle = (struct oracle){.dims = 3, .rule = "B5/S2-6", .range = 2, .is_neighbour = is_in_box};
    scatter_clusters(&twin, 200, 6, 1 << 20);
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 1000);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Two thirds of the records land beside the plane, far from any cell's key. */
static void a_flat_world_is_cut_evenly(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    struct twin twin = twin_new(context, 3, "B3/S23");
    twin_add_soup(&twin, &(struct soup_recipe){{70, 70, 1}, 3, 0.4, 1, 1, 0}, NULL, NULL);
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 1000);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void add_launches(void *launches, const ndlife_stage_info *stage) {
    *(uint64_t *)launches += stage->launches;
}

static void a_generation_of_many_batches_takes_one_wait(void **state) {
    enum { GENERATIONS = 4 };
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.range_keys = 1000;
    struct twin twin = twin_new(context, 3, "B26/S0-26");
    scatter_clusters(&twin, 200, 8, 1 << 20);
    uint64_t launches = 0, waits;
    assert_ok(context, ndlife_world_prepare(twin.world, GENERATIONS));
    assert_ok(context, ndlife_take_profile(context, NULL, NULL, NULL));
    assert_ok(context, ndlife_world_step(twin.world, GENERATIONS));
    assert_ok(context, ndlife_take_profile(context, add_launches, &launches, &waits));
    assert_int_equal(waits, GENERATIONS);
    assert_true(launches > 20 * GENERATIONS);
    assert_world_matches(context, twin.world, &twin.oracle); /* nothing is born, and nothing dies */
    twin_free(&twin);
    ndlife_context_free(context);
}

/* A count has the keys laid out for one generation, and a longer horizon then widens them. */
static void keys_are_repacked_on_the_device(void **state) {
    static const struct {
        const char *rule;
        unsigned dims;
        uint64_t spread;
        size_t buffer_bytes;
    } plans[] = {
        {"B3/S23", 3, 1018, 0},        /* from 32 bits to 64 */
        {"B3/S23", 3, 1 << 30, 0},     /* with gaps */
        {"B2/S0V", 6, 1018, 0},        /* from one word to two */
        {"B2/S23/5", 2, 2042, 1 << 11} /* dying cells in several pages */
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ndlife_context *context = context_for("cl-sort", *state);
        context->limits.buffer_bytes = plans[i].buffer_bytes;
        struct twin twin = twin_new(context, plans[i].dims, plans[i].rule);
        scatter_clusters(&twin, 100, 20, plans[i].spread);
        int64_t corners[2 * ORACLE_MAX_DIMS] = {0}; /* so that the fields are nearly full */
        for (unsigned axis = 0; axis < plans[i].dims; axis++) corners[axis] = (int64_t)plans[i].spread + 2;
        twin_add(&twin, corners, 2);
        uint64_t population, up, before, after;
        assert_ok(context, ndlife_world_population(twin.world, &population));
        assert_ok(context, ndlife_world_prepare(twin.world, 1));
        ndlife_transferred_bytes(context, &up, &before);
        assert_ok(context, ndlife_world_prepare(twin.world, 100));
        ndlife_transferred_bytes(context, &up, &after);
        assert_in_range(after - before, 1, population * sizeof(uint32_t) / 2);
        assert_world_matches(context, twin.world, &twin.oracle);
        twin_step(&twin, 2);
        twin_free(&twin);
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

static bool count_down(void *left) {
    return --*(unsigned *)left == 0;
}

/* Each of the passes that emit, sort and count the records must ask about cancellation once every `pace_bytes`, however
 * large the neighbourhood, and a stop at any of those points must leave the world whole. */
static void long_batches_can_be_cancelled(void **state) {
    enum { CELLS = 12, RECORDS = CELLS * 81 * 81, PASSES = 4, PACE_RECORDS = 1 << 14 };
    ndlife_context *context = context_for("cl-sort", *state);
    struct device *device;
    assert_ok(context, device_open(context, &device));
    device->pace_bytes = PACE_RECORDS * sizeof(uint64_t);
    unsigned stops = 0;
    for (ndlife_status status = NDLIFE_CANCELLED; status; stops++) {
        ndlife_world *world;
        uint64_t population;
        assert_ok(context, ndlife_world_new(context, 2, "R40,C0,M0,S0..0,B1..1,NM", &world));
        for (int64_t i = 0; i < CELLS; i++) assert_ok(context, ndlife_world_add(world, (int64_t[]){i * 100, i}, 1));
        assert_ok(context, ndlife_world_prepare(world, 1));
        unsigned left = stops + 1;
        ndlife_set_cancel(context, count_down, &left);
        status = ndlife_world_step(world, 1);
        ndlife_set_cancel(context, NULL, NULL);
        assert_true(status == NDLIFE_OK || status == NDLIFE_CANCELLED);
        assert_ok(context, ndlife_world_step(world, 1 - ndlife_world_generation(world)));
        assert_ok(context, ndlife_world_population(world, &population));
        assert_int_equal(population, RECORDS);
        ndlife_world_free(world);
    }
    assert_true(stops > PASSES * RECORDS / PACE_RECORDS);
    ndlife_context_free(context);
}

#define IN_BOTH_SHAPES(test)                                                                                           \
    {#test " (cpu)", test, NULL, NULL, "cpu"}, {                                                                       \
#test " (gpu)", test, NULL, NULL, "gpu"                                                                        \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_SHAPES(live_arrays_span_many_buffers),
        IN_BOTH_SHAPES(overfull_ranges_are_split),
        IN_BOTH_SHAPES(long_batches_can_be_cancelled),
        IN_BOTH_SHAPES(keys_may_fill_their_width),
        IN_BOTH_SHAPES(offsets_beyond_a_buffer_are_an_error),
        IN_BOTH_SHAPES(scattered_cells_are_queried_and_cleared),
        IN_BOTH_SHAPES(soups_are_made_on_the_device),
        IN_BOTH_SHAPES(scattered_clusters_are_right),
        IN_BOTH_SHAPES(scattered_clusters_are_right_at_range_2),
        IN_BOTH_SHAPES(a_flat_world_is_cut_evenly),
        IN_BOTH_SHAPES(a_generation_of_many_batches_takes_one_wait),
        IN_BOTH_SHAPES(keys_are_repacked_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
