/* How `auto` picks an engine, and moves a world from one to another. */
#include "engines/choice.h"
#include "engines/registry.h"
#include "opencl/device.h"
#include "support/twin.h"

#include <string.h>

static struct interval three = {3, 3}, two_to_three = {2, 3};

static struct rule life(unsigned dims, enum neighbourhood neighbourhood) {
    return (struct rule){dims, neighbourhood, 1, {1, &three}, {1, &two_to_three}};
}

struct scene {
    const struct rule *rule;
    double population, tiles, generations, age, memory;
    int64_t side; /* of the box that holds the cells */
    bool has_gpu;
};

static const char *choice_for(struct scene scene) {
    struct box bounds = {{0}, {0}};
    for (unsigned axis = 0; axis < scene.rule->dims; axis++) bounds.max[axis] = scene.side - 1;
    struct job job = {scene.rule, scene.population, &bounds, scene.generations, scene.age, false, scene.has_gpu};
    struct engine_option options[ENGINE_TYPES];
    size_t count = 0;
    for (size_t i = 0; i < ENGINE_TYPES; i++)
        if (engine_supports(engine_types[i], scene.rule) && (scene.has_gpu || engine_types[i]->kind == ENGINE_NATIVE))
            options[count++] = (struct engine_option){engine_types[i], scene.tiles, false};
    return choose_engine(&job, options, count, scene.memory)->type->name;
}

#define assert_choice(engine, ...) assert_string_equal(choice_for((struct scene){.rule = __VA_ARGS__}), engine)

static void tiles_or_cells(void **state) {
    (void)state;
    struct rule flat = life(2, MOORE), line = life(1, MOORE), cross = life(3, VON_NEUMANN);
    assert_choice("cpu-tile", &flat, 5, 1, 4, 0, 1e9, 3);
    assert_choice("cpu-tile", &flat, 6e6, 7e3, 1000, 0, 1e9, 4000);
    assert_choice("cpu-hash", &line, 6e6, 7e3, 1000, 0, 1e9, 10000000);
    assert_choice("cpu-hash", &cross, 6e6, 7e3, 1000, 0, 1e9, 300);
    /* Scattered cells go to tiles only once they have lasted, and only if they fit. */
    assert_choice("cpu-hash", &flat, 1e6, 1e6, 1000, 0, 1e10, 1 << 30);
    assert_choice("cpu-tile", &flat, 1e6, 1e6, 1000, 100, 1e10, 1 << 30);
    assert_choice("cpu-hash", &flat, 1e6, 1e6, 1000, 100, 1e9, 1 << 30);
    /* If neither fits, the leaner has the better chance. */
    assert_choice("cpu-tile", &flat, 1e9, 1e6, 10, 0, 1e9, 48000);
    assert_choice("cpu-hash", &flat, 1e8, 1e7, 10, 0, 1e9, 1 << 30);
}

static void tiles_or_cells_in_many_dimensions(void **state) {
    (void)state;
    struct rule ten = life(10, MOORE), twelve = life(12, MOORE);
    /* Lone cells spread into hundreds of tiles each, unless they are packed in a small box. */
    assert_choice("cpu-hash", &ten, 1e3, 1e3, 1, 0, 1e9, 1000);
    assert_choice("cpu-tile", &ten, 1e3, 1e3, 1, 0, 1e9, 2);
    /* Cells would take days. */
    assert_choice("cpu-tile", &twelve, 1e8, 1e8, 1, 0, 1e9, 1000);
    assert_choice("fold", &twelve, 1, 1, 6, 0, 1e9, 1);
}

static void count_move(void *moves, const char *message) {
    assert_non_null(strstr(message, "moving from cpu-tile to cpu-hash"));
    ++*(uint64_t *)moves;
}

/* Tiles are chosen, and then fill the budget. */
static void a_world_that_outgrows_its_tiles_moves_to_cells(void **state) {
    (void)state;
    uint64_t digests[2];
    for (uint64_t megabytes = 6, moves = 0; megabytes <= 48; megabytes += 6) {
        for (size_t i = 0; i < 2; i++) {
            ndlife_context *context = context_for(i ? "auto" : "cpu-hash", NULL);
            ndlife_world *world;
            assert_ok(context, ndlife_set_memory(context, megabytes << 20));
            assert_ok(context, ndlife_world_new(context, 5, "B14,/S5-30", &world));
            assert_ok(context,
                      ndlife_world_add_soup(world, (uint64_t[]){2, 2, 2, 2, 2}, 5, 0.5, 1, 200, 1000000, NULL, NULL));
            ndlife_set_warning(context, count_move, &moves);
            assert_ok(context, ndlife_world_step(world, 20));
            assert_ok(context, ndlife_world_digest(world, &digests[i]));
            assert_in_range(ndlife_take_peak_memory(context), 1, megabytes << 20);
            ndlife_world_free(world);
            ndlife_context_free(context);
        }
        assert_int_equal(digests[0], digests[1]);
        assert_true(moves > 0 || megabytes < 48);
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
    assert_string_equal(ndlife_world_engine(world), "cpu-hash");
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void gpu_or_host(void **state) {
    (void)state;
    struct rule flat = life(2, MOORE);
    struct rule cross = life(2, VON_NEUMANN);
    assert_choice("cl-tile", &flat, 1e8, 1e5, 1e4, 0, 1e10, 15000, true);
    assert_choice("cpu-tile", &flat, 1e8, 1e5, 2, 0, 1e10, 15000, true);
    assert_choice("cl-sort", &cross, 1e8, 1e5, 2, 0, 1e10, 15000, true);
    assert_choice("cpu-tile", &flat, 5, 1, 1e15, 0, 1e10, 3, true);
    flat.range = 100;
    assert_choice("cpu-hash", &flat, 1e8, 1e5, 1e4, 0, 1e10, 15000, true);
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

static void lasting_dust_moves_to_tiles(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    uint64_t seed = 2;
    struct twin twin = twin_new(context, 2, "B3/S0");
    twin_scatter(&twin, &seed, 8000, 1 << 30, NULL);
    twin_step(&twin, 1);
    assert_string_equal(ndlife_world_engine(twin.world), "cpu-hash");
    for (int slice = 0; slice < 5; slice++) assert_ok(context, ndlife_world_step(twin.world, 100));
    assert_string_equal(ndlife_world_engine(twin.world), "cpu-tile");
    assert_world_matches(context, twin.world, &twin.oracle);
    twin_free(&twin);
    ndlife_context_free(context);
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
        cmocka_unit_test(tiles_or_cells),
        cmocka_unit_test(tiles_or_cells_in_many_dimensions),
        cmocka_unit_test(dense_input_that_turns_scattered),
        cmocka_unit_test(a_world_that_outgrows_its_tiles_moves_to_cells),
        cmocka_unit_test(gpu_or_host),
        cmocka_unit_test(small_runs_never_start_opencl),
        cmocka_unit_test(lasting_dust_moves_to_tiles),
        cmocka_unit_test(an_explosion_ends_on_the_gpu),
        cmocka_unit_test(requests_that_conflict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
