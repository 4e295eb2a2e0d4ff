/* What the tile engines promise beyond right answers: sleep, constant memory, and circuits built for a rule. */
#include "base/block_counter.h"
#include "engines/tile/cpu/backend.h"
#include "opencl/device.h"
#include "support/twin.h"

#include <stdlib.h>

static const int64_t glider[] = {1, 0, 2, 1, 0, 2, 1, 2, 2, 2};

static struct rule life_in(unsigned dims, struct interval *birth, struct interval *survival) {
    return (struct rule){.dims = dims, .range = 1, .birth = {1, birth}, .survival = {1, survival}};
}

static ndlife_status add_to_store(void *store, const struct strips *strips) {
    return tile_add_strips(store, strips);
}

static ndlife_status tile_add(struct tile_store *store, const int64_t *cells, size_t count) {
    return cells_to_strips(store->params.dims, cells, count, add_to_store, store);
}

/* The tiles that are awake after a glider has flown for a while, far from a thousand blocks. */
static u32 awake_beside_blocks(const struct rule *rule) {
    ndlife_context *context = ndlife_context_new();
    struct tile_store store;
    assert_ok(context, tile_start_on_host(&store, context, rule));
    for (int64_t z = 0; z < rule->dims - 1; z++) {
        for (int64_t i = 0; i < 4000; i++)
            assert_ok(context, tile_add(&store, (int64_t[]){i / 4 * 99 + i % 2, i / 2 % 2 - 999, z}, 1));
        for (size_t i = 0; i < 5; i++)
            assert_ok(context, tile_add(&store, (int64_t[]){glider[2 * i], glider[2 * i + 1], z}, 1));
    }
    assert_ok(context, tile_flush(&store));
    uint64_t done, population;
    assert_ok(context, tile_advance(&store, 64, &done));
    assert_ok(context, tile_count(&store, &whole_lattice, &population, &(uint64_t){0}));
    assert_int_equal(population, 4005 * (rule->dims - 1));
    u32 awake = store.counters[LISTED + store.params.parity];
    tile_store_free(&store);
    ndlife_context_free(context);
    return awake;
}

static void quiet_tiles_sleep(void **state) {
    (void)state;
    struct rule flat = life_in(2, &(struct interval){3, 3}, &(struct interval){2, 3});
    struct rule thick = life_in(3, &(struct interval){6, 6}, &(struct interval){5, 7});
    assert_in_range(awake_beside_blocks(&flat), 1, 4);
    assert_in_range(awake_beside_blocks(&thick), 1, 8);
}

static void a_world_asleep_finishes_at_once(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu-tile", NULL);
    struct twin twin = twin_new(context, 3, "B6/S57");
    twin_add(&twin, (int64_t[]){-1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, 0, 0, 1, 1, 0, 1}, 6);
    assert_ok(context, ndlife_world_step(twin.world, 1000000000000000001));
    twin_catch_up(&twin, 1000000000000000000);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void glider_flies_in_constant_memory(const char *engine, uint64_t generations) {
    ndlife_context *context = context_for(engine, NULL);
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add(world, glider, 5));
    assert_ok(context, ndlife_world_step(world, 400));
    size_t used = context->memory_used;
    assert_ok(context, ndlife_world_step(world, generations - 400));
    assert_int_equal(context->memory_used, used);
    int64_t min[2], max[2];
    assert_ok(context, ndlife_world_bounds(world, min, max));
    assert_int_equal(min[0], generations / 4);
    assert_int_equal(max[1], generations / 4 + 2);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void empty_tiles_are_freed(void **state) {
    (void)state;
    glider_flies_in_constant_memory("cpu-tile", 10000000);
    glider_flies_in_constant_memory("cl-tile", 40000);
}

static void circuits_built_for_a_rule(void **state) {
    (void)state;
    static const char *const rules[] = {[2] = "B3678/S34678", "B5-7,12/S4-9,16-26", "B3,9/S2-4,7"};
    for (unsigned dims = 2; dims <= 4; dims++) {
        ndlife_context *context = context_for("cl-tile", dims == 3 ? "cpu" : "gpu");
        uint64_t seed = dims;
        struct twin twin = twin_new(context, dims, rules[dims]);
        twin_scatter(&twin, &seed, dims == 4 ? 40 : 400, dims == 2 ? 26 : dims == 3 ? 9 : 4, NULL);
        assert_ok(context, ndlife_world_prepare(twin.world, UINT32_MAX));
        uint64_t steps = program_launches_with(context->device, "STEP_DIMS");
        uint64_t own_steps = program_launches_with(context->device, "RULE_WORDS");
        twin_step(&twin, dims == 2 ? 11 : 2);
        steps = program_launches_with(context->device, "STEP_DIMS") - steps;
        assert_true(steps >= 2);
        assert_int_equal(program_launches_with(context->device, "RULE_WORDS") - own_steps, steps);
        assert_true(twin.oracle.count > 0);
        twin_free(&twin);
        ndlife_context_free(context);
    }
}

static void blocks_are_counted(void **state) {
    (void)state;
    for (int64_t tiles = 10; tiles <= 100000; tiles *= 10) {
        struct block_counter counter = {.sides = (int64_t[]){CORE, CORE}};
        for (int64_t i = 0; i < tiles / 2; i++) /* each strip ends in the next tile */
            block_counter_add(&counter,
                              &(struct strips){2, 1, (int64_t[]){(i % 5 * 2 - 3) * CORE - 2, -i / 5 * CORE, 7}, 0});
        assert_in_range(block_counter_estimate(&counter), tiles * 8 / 10, tiles * 12 / 10);
    }
}

/* Queries go through the whole store, so this is also what keeps a trace's rows cheap. */
static void a_dwindled_world_gives_its_memory_back(void **state) {
    ndlife_context *context = context_for(*state, NULL);
    struct twin twin = twin_new(context, 2, "B3/S23");
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, 10000, 1 << 30, NULL);
    twin_add(&twin, glider, 5);
    twin_step(&twin, 1);
    size_t crowded = context->memory_used;
    twin_step(&twin, 20);
    assert_int_equal(twin.oracle.count, 5);
    assert_in_range(context->memory_used, 1, crowded / 20);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void unknown_instruction_set_is_refused(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu-tile", NULL);
    ndlife_world *world;
    setenv("NDLIFE_SIMD", "mmx", 1);
    assert_fails(context, ndlife_world_new(context, 2, NULL, &world), NDLIFE_BAD_INPUT, "NDLIFE_SIMD must be");
    unsetenv("NDLIFE_SIMD");
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quiet_tiles_sleep),
        cmocka_unit_test(a_world_asleep_finishes_at_once),
        cmocka_unit_test(empty_tiles_are_freed),
        cmocka_unit_test(circuits_built_for_a_rule),
        cmocka_unit_test(blocks_are_counted),
        cmocka_unit_test_prestate(a_dwindled_world_gives_its_memory_back, "cpu-tile"),
        cmocka_unit_test_prestate(a_dwindled_world_gives_its_memory_back, "cl-tile"),
        cmocka_unit_test(unknown_instruction_set_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
