#include "faults/silent.h"

#include "faults/inject.h"
#include "faults/scenario.h"
#include "opencl/device.h"

#include <stdio.h>
#include <string.h>

enum { GLIDERS = 12, GLIDER_CELLS = 5, STEP_GENERATIONS = 2 };

static const int64_t clear_min[] = {38, 0}, clear_max[] = {200, 46};
static const int64_t strips[] = {5, 5, 7, 94, 520, 7};
static const int64_t strip_cells[] = {5, 5, 6, 5, 7, 5, 94, 520, 95, 520, 96, 520};

/* Gliders on the corners of tiles, so that the tiles run out. */
static void make_gliders(int64_t cells[GLIDERS * GLIDER_CELLS][2]) {
    static const int64_t glider[GLIDER_CELLS][2] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    for (int64_t i = 0; i < (int64_t)GLIDERS * GLIDER_CELLS; i++) {
        cells[i][0] = 96 * (i / GLIDER_CELLS) + 45 + glider[i % GLIDER_CELLS][0];
        cells[i][1] = 45 + glider[i % GLIDER_CELLS][1];
    }
}

static void step_oracle(struct oracle *oracle) {
    for (int i = 0; i < STEP_GENERATIONS; i++) assert_true(oracle_step(oracle));
}

/* Every answer that the world gives in a play must be right. */
typedef ndlife_status play_fn(ndlife_world *world, struct oracle *oracle);

static ndlife_status step_and_edit(ndlife_world *world, struct oracle *oracle) {
    int64_t cells[GLIDERS * GLIDER_CELLS][2];
    make_gliders(cells);
    oracle_add(oracle, *cells, COUNT_OF(cells));
    TRY(ndlife_world_add(world, *cells, COUNT_OF(cells)));
    step_oracle(oracle);
    TRY(ndlife_world_step(world, STEP_GENERATIONS));
    oracle_keep(oracle, clear_min, clear_max, false);
    TRY(ndlife_world_clear(world, clear_min, clear_max));
    oracle_add(oracle, strip_cells, COUNT_OF(strip_cells) / 2);
    TRY(ndlife_world_add_strips(world, strips, COUNT_OF(strips) / 3));
    step_oracle(oracle);
    TRY(ndlife_world_step(world, STEP_GENERATIONS));
    uint64_t population, digest;
    TRY(ndlife_world_population(world, &population));
    assert_int_equal(population, oracle->count);
    TRY(ndlife_world_digest(world, &digest));
    assert_true(digest == oracle_digest(oracle));
    return NDLIFE_OK;
}

static ndlife_status make_soup_and_query(ndlife_world *world, struct oracle *oracle) {
    const struct soup_recipe soup = {{60, 20}, 2, 0.1, 1, 1, 0};
    const int64_t min[] = {3, 2}, max[] = {52, 11};
    oracle_add_soup(oracle, &soup);
    TRY(ndlife_world_add_soup(world, soup.size, soup.axes, soup.density, soup.seed, soup.copies, soup.spread, NULL,
                              NULL));
    assert_true(oracle_step(oracle));
    TRY(ndlife_world_step(world, 1));
    int64_t low[2], high[2], cells[100][2];
    TRY(ndlife_world_bounds(world, low, high));
    assert_true(low[1] == oracle->cells[1] && high[1] == oracle->cells[2 * oracle->count - 1]);
    oracle_keep(oracle, min, max, true);
    uint64_t count, bins[2];
    TRY(ndlife_world_count(world, min, max, &count));
    assert_int_equal(count, oracle->count);
    TRY(ndlife_world_density(world, min, max, (uint64_t[]){25, 10}, bins, COUNT_OF(bins)));
    assert_int_equal(bins[0] + bins[1], oracle->count);
    ndlife_cursor *cursor = NULL;
    size_t read = 0;
    ndlife_status status = ndlife_world_read(world, min, max, &cursor);
    if (!status) status = ndlife_cursor_next(cursor, *cells, COUNT_OF(cells), &read);
    ndlife_cursor_free(cursor);
    assert_true(status || (read == oracle->count && !memcmp(cells, oracle->cells, read * sizeof *cells)));
    return status;
}

/* Only a soup this large is made by kernels. */
static ndlife_status make_large_soup(ndlife_world *world, struct oracle *oracle) {
    const struct soup_recipe soup = {{800, 800}, 2, 0.001, 1, 1, 0};
    oracle_add_soup(oracle, &soup);
    TRY(ndlife_world_add_soup(world, soup.size, soup.axes, soup.density, soup.seed, soup.copies, soup.spread, NULL,
                              NULL));
    uint64_t population;
    TRY(ndlife_world_population(world, &population));
    assert_int_equal(population, oracle->count);
    return NDLIFE_OK;
}

static play_fn *const plays[] = {step_and_edit, make_soup_and_query, make_large_soup};

/* Whether the fault found a call to strike. */
static bool try_fault(ndlife_context *context, play_fn *play, enum fault fault, long call, const char *words) {
    struct twin twin = twin_new(context, 2, "B3/S23");
    injector.fault = fault;
    injector.calls_left = call;
    injector.struck = NULL;
    injector.is_armed = true;
    ndlife_status status = play(twin.world, &twin.oracle);
    injector.is_armed = false;
    assert_fails(context, status, injector.struck ? NDLIFE_DEVICE_FAILURE : NDLIFE_OK, injector.struck ? words : "");
    twin_free(&twin);
    injector.drops_everything = false;
    revive_device(context);
    assert_int_equal(context->memory_used + context->memory_elsewhere, 0);
    return injector.struck;
}

static void try_each_call(ndlife_context *context, enum fault fault, long stride, const char *words) {
    long trials = 0;
    for (size_t i = 0; i < COUNT_OF(plays); i++)
        for (long call = 0; try_fault(context, plays[i], fault, call, words); call += stride) trials++;
    printf("fault %d: %ld calls struck\n", fault, trials);
    assert_true(trials >= 10);
}

void notices_each_silent_fault(void **state) {
    const struct silent_row *row = *state;
    injector = (struct injector){.poses_as_gpu = *row->shape == 'g'};
    ndlife_context *context = context_for(row->engine, row->shape);
    context->limits.range_keys = 300;
    /* The device opens, passes the guard and builds its programs. */
    for (size_t i = 0; i < COUNT_OF(plays); i++) assert_false(try_fault(context, plays[i], FAULT_DROPPED, -1, ""));
    long objects = injector.live_objects;

    try_each_call(context, FAULT_DROPPED, 1, "reported success for work that it did not finish");
    for (const char *const *kernel = row->kernels; *kernel; kernel++)
        if (!strstr(injector.dropped_kernels, *kernel)) fail_msg("no launch of %s was dropped", *kernel);
    try_each_call(context, FAULT_ALL_DROPPED, 1, "reported success for work that it did not finish");
    try_each_call(context, FAULT_EVENT, 3, "CL_OUT_OF_RESOURCES");
    try_each_call(context, FAULT_CALLBACK, 3, "the driver says: " INJECTED_REPORT);
    assert_int_equal(injector.live_objects, objects);
    ndlife_context_free(context);
    assert_int_equal(injector.live_objects, 0);
}
