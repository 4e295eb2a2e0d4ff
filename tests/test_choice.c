/* How `auto` picks an engine, and moves a world from one to another. */
#include "engines/choice.h"
#include "engines/registry.h"
#include "opencl/device.h"
#include "support/twin.h"
#include "world/world.h"

#include <string.h>

static struct interval three = {3, 3}, two_to_three = {2, 3};

static struct rule life(unsigned dims, enum neighbourhood neighbourhood) {
    return (struct rule){
        .dims = dims, .neighbourhood = neighbourhood, .range = 1, .birth = {1, &three}, .survival = {1, &two_to_three}};
}

struct scene {
    const struct rule *rule;
    double population, bricks, tiles, generations, memory;
    int64_t side; /* of the box that holds the cells */
    bool has_gpu;
    double rest;
};

static const char *choice_for(struct scene scene) {
    struct box bounds = {{0}, {0}};
    for (unsigned axis = 0; axis < scene.rule->dims; axis++) bounds.max[axis] = scene.side - 1;
    struct job job = {scene.rule, scene.population, &bounds, scene.generations, 1 - scene.rest, false, scene.has_gpu};
    struct engine_option options[ENGINE_TYPES];
    size_t count = 0;
    for (size_t i = 0; i < ENGINE_TYPES; i++)
        if (engine_supports(engine_types[i], scene.rule) && (scene.has_gpu || engine_types[i]->kind == ENGINE_NATIVE))
            options[count++] = (struct engine_option){
                engine_types[i], strstr(engine_types[i]->name, "tile") ? scene.tiles : scene.bricks, false};
    return choose_engine(&job, options, count, scene.memory)->type->name;
}

#define assert_choice(engine, ...) assert_string_equal(choice_for((struct scene){.rule = __VA_ARGS__}), engine)

static void cells_bricks_or_tiles(void **state) {
    (void)state;
    struct rule flat = life(2, MOORE), solid = life(3, MOORE), line = life(1, MOORE), cross = life(4, VON_NEUMANN);
    assert_choice("cpu-tile", &flat, 5, 1, 1, 4, 1e9, 3);
    assert_choice("cpu-tile", &flat, 6e6, 2.5e5, 7e3, 1000, 1e9, 4000);
    assert_choice("cpu-hash", &line, 6e6, 1e5, 7e3, 1000, 1e9, 10000000);
    assert_choice("cpu-hash", &cross, 6e6, 1e5, 7e3, 1000, 1e9, 300);
    /* Swarms of gliders, and islands of soup. */
    assert_choice("cpu-brick", &flat, 1e6, 3e5, 2.2e5, 1000, 1e10, 1 << 22);
    assert_choice("cpu-brick", &solid, 2e6, 5.8e5, 2.8e5, 1000, 1e10, 20000);
    assert_choice("cpu-tile", &flat, 1.3e6, 8e4, 1.7e4, 1000, 1e10, 1 << 18);
    /* Scattered cells go to tiles only once they are at rest, and only if they fit. */
    assert_choice("cpu-tile", &flat, 4e6, 1e6, 1e6, 1000, 1e10, 1 << 30, .rest = 0.9);
    assert_choice("cpu-brick", &flat, 4e6, 1e6, 1e6, 1000, 1e9, 1 << 30, .rest = 0.9);
    /* If none fits, the leanest has the best chance. */
    assert_choice("cpu-brick", &flat, 1e9, 3.6e7, 1e6, 10, 1e9, 48000);
    assert_choice("cpu-hash", &flat, 1e8, 1e8, 1e8, 10, 1e9, 1 << 30);
}

static void choices_in_many_dimensions(void **state) {
    (void)state;
    struct rule ten = life(10, MOORE), twelve = life(12, MOORE);
    /* Lone cells spread into hundreds of tiles each, unless they are packed in a small box. */
    assert_choice("cpu-hash", &ten, 1e3, 1e3, 1e3, 1, 1e9, 1000);
    assert_choice("cpu-tile", &ten, 1e3, 16, 1, 1, 1e9, 2);
    assert_choice("fold", &twelve, 1, 1, 1, 6, 1e9, 1);
}

static void count_move(void *moves, const char *message) {
    assert_non_null(strstr(message, "moving from cpu-tile to cpu-"));
    ++*(uint64_t *)moves;
}

/* Tiles hold the start, and then fill the budget. */
static void a_world_that_outgrows_its_tiles_moves(void **state) {
    (void)state;
    uint64_t digests[2];
    for (uint64_t megabytes = 12, moves = 0; megabytes <= 24; megabytes += 4) {
        for (size_t i = 0; i < 2; i++) {
            ndlife_context *context = context_for(i ? "auto" : "cpu-brick", NULL);
            ndlife_world *world;
            assert_ok(context, ndlife_set_memory(context, megabytes << 20));
            assert_ok(context, ndlife_world_new(context, 4, "B1/S", &world));
            assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){2, 2, 2, 2}, 4, 0.5, 1, 1, 0, NULL, NULL));
            ndlife_set_warning(context, count_move, &moves);
            assert_ok(context, ndlife_world_step(world, 28));
            assert_ok(context, ndlife_world_digest(world, &digests[i]));
            assert_in_range(ndlife_take_peak_memory(context), 1, megabytes << 20);
            ndlife_world_free(world);
            ndlife_context_free(context);
        }
        assert_int_equal(digests[0], digests[1]);
        assert_true(moves > 0 || megabytes < 24);
    }
}

static void dense_input_that_turns_scattered(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    assert_ok(context, ndlife_set_memory(context, 256 << 20));
    ndlife_world *world;
    uint64_t population;
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){1100, 1000}, 2, 1, 1, 1, 0, NULL, NULL));
    assert_ok(context, ndlife_world_prepare(world, 0));
    assert_string_equal(ndlife_world_engine(world), "cpu-tile");
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){1, 1}, 2, 1, 1, 400000, 1ULL << 40, NULL, NULL));
    assert_ok(context, ndlife_world_population(world, &population));
    assert_int_equal(population, 1500000);
    assert_string_equal(ndlife_world_engine(world), "cpu-brick");
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void gpu_or_host(void **state) {
    (void)state;
    struct rule flat = life(2, MOORE);
    struct rule cross = life(4, VON_NEUMANN);
    assert_choice("cl-tile", &flat, 1e8, 3e6, 1e5, 1e4, 1e10, 15000, true);
    assert_choice("cpu-tile", &flat, 1e8, 3e6, 1e5, 2, 1e10, 15000, true);
    assert_choice("cl-brick", &flat, 1e8, 3e7, 2e7, 100, 1e11, 1 << 26, true);
    assert_choice("cl-sort", &cross, 1e8, 3e6, 1e5, 2, 1e10, 15000, true);
    assert_choice("cpu-tile", &flat, 5, 1, 1, 1e15, 1e10, 3, true);
    flat.range = 100;
    assert_choice("cpu-hash", &flat, 1e8, 3e6, 1e5, 1e4, 1e10, 15000, true);
}

static void small_runs_never_start_opencl(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    uint64_t seed = 1;
    struct twin twin = twin_new(context, 4, "B3/S23");
    twin_scatter(&twin, &seed, 8, 3, NULL);
    twin_step(&twin, 2);
    assert_string_equal(ndlife_world_engine(twin.world), "cpu-tile");
    assert_null(context->device);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void dust_at_rest_moves_to_tiles(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    uint64_t seed = 2;
    struct twin twin = twin_new(context, 2, "B3/S0");
    twin_scatter(&twin, &seed, 8000, 1 << 30, NULL);
    twin_step(&twin, 1);
    assert_string_equal(ndlife_world_engine(twin.world), "cpu-brick");
    for (int call = 0; call < 5; call++) assert_ok(context, ndlife_world_step(twin.world, 200));
    assert_string_equal(ndlife_world_engine(twin.world), "cpu-tile");
    assert_world_matches(context, twin.world, &twin.oracle);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Each call of step reviews the choice. Within a call, reviews go by the clock. */
static const char *engine_after(ndlife_context *context, ndlife_world *world, unsigned calls, uint64_t generations) {
    while (calls--) assert_ok(context, ndlife_world_step(world, generations));
    return ndlife_world_engine(world);
}

static void a_world_moves_as_it_thins_out_and_fills_in(void **state) {
    (void)state;
    static const int64_t glider[] = {1, 0, 2, 1, 0, 2, 1, 2, 2, 2};
    ndlife_context *context = context_for("cpu", NULL);
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){4000, 4000}, 2, 0.4, 1, 1, 0, NULL, NULL));
    assert_ok(context, ndlife_world_add_swarm(world, glider, 5, NDLIFE_ORIENT_RANDOM, 1, 5000, 1 << 24, NULL, NULL));
    assert_string_equal(engine_after(context, world, 1, 1), "cpu-tile");
    assert_ok(context, ndlife_world_clear(world, (int64_t[]){-1, -1}, (int64_t[]){4000, 4000}));
    assert_string_equal(engine_after(context, world, 4, 256), "cpu-brick");
    ndlife_world_free(world);

    assert_ok(context, ndlife_world_new(context, 2, "B1/S012345678", &world));
    assert_ok(context, ndlife_world_add_swarm(world, glider, 5, NDLIFE_ORIENT_RANDOM, 1, 2000, 1 << 24, NULL, NULL));
    assert_ok(context, ndlife_world_prepare(world, 100));
    assert_string_equal(ndlife_world_engine(world), "cpu-brick");
    assert_string_equal(engine_after(context, world, 6, 24), "cpu-tile");
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static ndlife_world *scattered_soup(ndlife_context *context, const char *rule, const uint64_t *size, unsigned axes,
                                    double density, uint64_t copies, uint64_t spread) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 3, rule, &world));
    assert_ok(context, ndlife_world_add_soup(world, size, axes, density, 1, copies, spread, NULL, NULL));
    return world;
}

static void still_lifes_reach_tiles_at_once(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    ndlife_world *world = scattered_soup(context, "B5/S7", (uint64_t[]){2, 2, 2}, 3, 1, 5000, 1000000);
    assert_string_equal(engine_after(context, world, 3, 1), "cpu-brick");
    assert_ok(context, ndlife_world_prepare(world, 1000));
    assert_string_equal(ndlife_world_engine(world), "cpu-tile");
    ndlife_world_free(world);
    ndlife_context_free(context);
}

/* All of it is one range of bricks, whose scratch is far larger than the cells. */
static void one_long_row_stays_lean_or_fails_at_once(void **state) {
    (void)state;
    for (uint64_t megabytes = 10, failures = 0; megabytes <= 160; megabytes += megabytes / 2) {
        for (int named = 0; named < 2; named++) {
            ndlife_context *context = context_for(named ? "cpu-brick" : "cpu", NULL);
            assert_ok(context, ndlife_set_memory(context, megabytes << 20));
            ndlife_world *world = scattered_soup(context, "B5/S1", (uint64_t[]){4}, 1, 0.5, 50000, 100000000000);
            ndlife_status status = ndlife_world_step(world, 2);
            failures += status != NDLIFE_OK;
            assert_true(!status || (named && status == NDLIFE_OUT_OF_MEMORY));
            assert_true(named || ndlife_take_peak_memory(context) < 10 << 20);
            ndlife_world_free(world);
            ndlife_context_free(context);
        }
        assert_true(failures > 0);
    }
}

static bool has_left_the_host(void *world) {
    return !strcmp(ndlife_world_engine(world), "cl-tile") || ndlife_world_generation(world) > 600;
}

static uint64_t digest_after(ndlife_context *context, ndlife_world *world, uint64_t generations) {
    uint64_t digest;
    assert_ok(context, ndlife_world_step(world, generations));
    assert_ok(context, ndlife_world_digest(world, &digest));
    return digest;
}

static void an_explosion_ends_on_the_gpu(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new(), *native = context_for("cpu-tile", NULL);
    struct device *device;
    assert_ok(context, device_open(context, &device));
    device->type = "gpu"; /* whatever it is */
    ndlife_world *world, *copy;
    assert_ok(context, ndlife_world_new(context, 3, "B1-26/S0-26", &world));
    assert_ok(native, ndlife_world_new(native, 3, "B1-26/S0-26", &copy));
    assert_ok(context, ndlife_world_add(world, (int64_t[]){0, 0, 0}, 1));
    assert_ok(native, ndlife_world_add(copy, (int64_t[]){0, 0, 0}, 1));
    world->placement.failed = engine_set_of(engine_called("hashlife")); /* which suits a solid cube */
    assert_ok(context, ndlife_world_prepare(world, 1000000));
    assert_string_equal(ndlife_world_engine(world), "cpu-tile");
    ndlife_set_cancel(context, has_left_the_host, world);
    assert_fails(context, ndlife_world_step(world, 1000000), NDLIFE_CANCELLED, "interrupted");
    ndlife_set_cancel(context, NULL, NULL);
    uint64_t reached = ndlife_world_generation(world);
    assert_true(digest_after(context, world, 2) == digest_after(native, copy, reached + 2));
    assert_string_equal(ndlife_world_engine(world), "cl-tile");

    device->max_buffer_bytes = 1 << 10; /* the device is full, and the host is not */
    assert_true(digest_after(context, world, 100) == digest_after(native, copy, 100));
    assert_string_equal(ndlife_world_engine(world), "cpu-tile");
    ndlife_world_free(world);
    ndlife_world_free(copy);
    ndlife_context_free(context);
    ndlife_context_free(native);
}

static void requests_that_conflict(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu-hash", NULL);
    ndlife_world *world;
    assert_fails(context, ndlife_set_engine(context, "fastest"), NDLIFE_BAD_INPUT, "cl-sort");
    assert_ok(context, ndlife_set_device(context, "gpu"));
    assert_fails(context, ndlife_world_new(context, 2, NULL, &world), NDLIFE_BAD_INPUT, "uses no OpenCL device");
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_bricks_or_tiles),
        cmocka_unit_test(choices_in_many_dimensions),
        cmocka_unit_test(dense_input_that_turns_scattered),
        cmocka_unit_test(a_world_that_outgrows_its_tiles_moves),
        cmocka_unit_test(gpu_or_host),
        cmocka_unit_test(small_runs_never_start_opencl),
        cmocka_unit_test(dust_at_rest_moves_to_tiles),
        cmocka_unit_test(a_world_moves_as_it_thins_out_and_fills_in),
        cmocka_unit_test(still_lifes_reach_tiles_at_once),
        cmocka_unit_test(one_long_row_stays_lean_or_fails_at_once),
        cmocka_unit_test(an_explosion_ends_on_the_gpu),
        cmocka_unit_test(requests_that_conflict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
