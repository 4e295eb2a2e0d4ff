/* Worlds that are empty, edited, cramped or interrupted. */
#include "conformance/suite.h"

#include <string.h>

void empty_start(void **state) {
    struct twin twin = twin_new(context_of(state), 3, "B3/S023");
    twin_step(&twin, 0);
    twin_step(&twin, 5);
    twin_add(&twin, (int64_t[]){1, 2, 3}, 1);
    twin_step(&twin, 5);
    assert_int_equal(twin.oracle.count, 1);
    twin_free(&twin);
}

void extinction(void **state) {
    struct twin twin = twin_new(context_of(state), 2, "B3/S23");
    for (int64_t i = 0; i < 9; i++) twin_add(&twin, (int64_t[]){i, i}, 1);
    assert_ok(twin.context, ndlife_world_step(twin.world, UINT64_C(1) << 62));
    assert_int_equal(ndlife_world_generation(twin.world), UINT64_C(1) << 62);
    oracle_free(&twin.oracle);
    twin_step(&twin, 1);
    add_glider(&twin, -5, 5, 1);
    twin_step(&twin, 9);
    twin_free(&twin);
}

void add_and_clear_between_steps(void **state) {
    uint64_t seed = 7;
    for (unsigned dims = 2; dims <= 3; dims++) {
        struct twin twin = twin_new(context_of(state), dims, dims == 2 ? "B3/S23" : "B5/S45");
        for (int64_t round = 0; round < 8; round++) {
            int64_t far = round % 4 == 1 ? INT64_C(1) << 45 : 0, corner[] = {far + round, -far, -round};
            twin_scatter(&twin, &seed, 120, dims == 2 ? 18 : 8, corner);
            if (round % 2) twin_step(&twin, 0);
            twin_clear(&twin, (int64_t[]){round, 2, -3}, (int64_t[]){round + 4, 9, 3});
            if (round % 3 == 0) twin_scatter(&twin, &seed, 10, 4, (int64_t[]){round, 2, 0});
            twin_step(&twin, 1 + (uint64_t)round * 3 % 10);
        }
        twin_clear(&twin, (int64_t[]){INT64_MIN, INT64_MIN, INT64_MIN}, (int64_t[]){INT64_MAX, INT64_MAX, INT64_MAX});
        twin_step(&twin, 1);
        twin_free(&twin);
    }
}

/* A soup beside a full plane, whose empty neighbours receive as many keys as it does. */
static void run_soup_and_plane(void **state, unsigned dims, const char *rule, uint64_t side, uint64_t generations) {
    uint64_t seed = 8;
    struct twin twin;
    if (!start_twin(state, dims, rule, &twin)) return;
    twin_scatter(&twin, &seed, 120, side, NULL);
    twin_scatter(&twin, &seed, 10, 3, (int64_t[ORACLE_MAX_DIMS]){INT64_C(1) << 40, -(INT64_C(1) << 50)});
    for (int64_t i = 0; i < 100; i++) twin_add(&twin, (int64_t[ORACLE_MAX_DIMS]){i / 10, i % 10, -4}, 1);
    twin_step(&twin, generations);
    assert_int_not_equal(twin.oracle.count, 0);
    twin_free(&twin);
}

void tiny_ranges(void **state) {
    static const size_t sizes[] = {1, 100, 1500};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        context_of(state)->limits.range_keys = sizes[i];
        run_soup_and_plane(state, 1, "B1/S02", 400, 2);
        run_soup_and_plane(state, 2, "B3/S023", 20, 2);
        run_soup_and_plane(state, 3, "B69/S458", 8, 1 + i);
        if (i) run_soup_and_plane(state, 12, "B2/S04V", 2, 1);
    }
}

static void run_large_soup(ndlife_context *context) {
    uint64_t seed = 9;
    struct twin twin = twin_new(context, 2, "B3/S23");
    twin_scatter(&twin, &seed, 40000, 300, NULL);
    twin_step(&twin, 2);
    assert_in_range(twin.oracle.count, 20000, 40000);
    twin_free(&twin);
}

void small_buffers(void **state) {
    ndlife_context *context = fresh_context(state);
    context->limits.buffer_bytes = 64 << 10; /* less than the live cells take, unless as bricks */
    run_large_soup(context);
    ndlife_context_free(context);
}

void thread_counts(void **state) {
    static const unsigned counts[] = {1, 3, 16};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ndlife_context *context = fresh_context(state);
        assert_ok(context, ndlife_set_threads(context, counts[i]));
        run_large_soup(context);
        ndlife_context_free(context);
    }
}

/* Each seed grows into a cube, so the world needs ever more memory. */
static struct twin growing_world(ndlife_context *context) {
    uint64_t seed = 10;
    struct twin twin = twin_new(context, 3, "B1-26/S0-26");
    twin_scatter(&twin, &seed, 30, 1000, NULL);
    twin_step(&twin, 1);
    return twin;
}

void exhausted_memory_leaves_the_world_whole(void **state) {
    ndlife_context *context = context_of(state);
    size_t cap = context->memory_cap;
    /* Cubes cost hashlife next to nothing, so test_hashlife.c runs it out of memory on a chaotic world. */
    size_t most_spare = strcmp(context->engine_name, "hashlife") ? 128 << 10 : 0;
    for (size_t spare = 0; spare <= most_spare; spare = spare ? spare * 4 : 8 << 10) {
        struct twin twin = growing_world(context);
        context->memory_cap = context->memory_used + spare;
        ndlife_status status = ndlife_world_step(twin.world, 40);
        context->memory_cap = cap;
        assert_fails(context, status, NDLIFE_OUT_OF_MEMORY, "last finished generation");
        twin_catch_up(&twin, 1);
        twin_step(&twin, 1);
        twin_free(&twin);
    }
}

bool count_down(void *calls_left) {
    unsigned *left = calls_left;
    if (*left) --*left;
    return !*left;
}

void cancellation_leaves_the_world_whole(void **state) {
    ndlife_context *context = context_of(state);
    context->limits.range_keys = 500;
    for (unsigned calls = 1; calls <= 5; calls++) {
        struct twin twin = growing_world(context);
        unsigned left = calls;
        ndlife_set_cancel(context, count_down, &left);
        ndlife_status status = ndlife_world_step(twin.world, 1000);
        ndlife_set_cancel(context, NULL, NULL);
        assert_fails(context, status, NDLIFE_CANCELLED, "last finished generation");
        twin_catch_up(&twin, 1);
        twin_step(&twin, 1);
        twin_free(&twin);
    }
}
