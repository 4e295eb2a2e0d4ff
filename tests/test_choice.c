/* How `auto` picks an engine, and moves a world from one to another. */
#include "opencl/device.h"
#include "support/twin.h"
#include "world/choice.h"

#include <string.h>

static struct interval three = {3, 3}, two_to_three = {2, 3};

static struct rule life(unsigned dims, enum neighbourhood neighbourhood) {
    return (struct rule){dims, neighbourhood, 1, {1, &three}, {1, &two_to_three}};
}

static void tiles_or_cells(void **state) {
    (void)state;
    struct rule flat = life(2, MOORE), line = life(1, MOORE), cross = life(3, VON_NEUMANN);
    /* rule, population, tiles, generations, age, memory, boxed_tiles */
    assert_true(job_suits_tiles(&(struct job){&flat, 5, 1, 4, 0, 1e9, 0}));
    assert_true(job_suits_tiles(&(struct job){&flat, 6e6, 7e3, 1000, 0, 1e9, 0}));
    assert_false(job_suits_tiles(&(struct job){&line, 6e6, 7e3, 1000, 0, 1e9, 0}));
    assert_false(job_suits_tiles(&(struct job){&cross, 6e6, 7e3, 1000, 0, 1e9, 0}));
    /* Scattered cells go to tiles only once they have lasted, and only if they fit. */
    assert_false(job_suits_tiles(&(struct job){&flat, 1e6, 1e6, 1000, 0, 1e10, 0}));
    assert_true(job_suits_tiles(&(struct job){&flat, 1e6, 1e6, 1000, 100, 1e10, 0}));
    assert_false(job_suits_tiles(&(struct job){&flat, 1e6, 1e6, 1000, 100, 1e9, 0}));
}

static void tiles_or_cells_in_many_dimensions(void **state) {
    (void)state;
    struct rule ten = life(10, MOORE), twelve = life(12, MOORE);
    /* Lone cells spread into hundreds of tiles each, unless they are packed in a small box. */
    assert_false(job_suits_tiles(&(struct job){&ten, 1e3, 1e3, 1, 0, 1e9, 1e20}));
    assert_true(job_suits_tiles(&(struct job){&ten, 1e3, 1e3, 1, 0, 1e9, 1e4}));
    /* Cells would take days. */
    assert_true(job_suits_tiles(&(struct job){&twelve, 1e8, 1e8, 1, 0, 1e9, 1e20}));
}

static void dense_input_that_turns_scattered(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    assert_ok(context, ndlife_set_memory(context, 256 << 20));
    ndlife_world *world;
    uint64_t population;
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){1100, 1000}, 2, 1, 1, 1, 0, NULL, NULL));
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
    assert_true(job_repays_gpu(&(struct job){.rule = &flat, .population = 1e8, .generations = 1e4}, true));
    assert_false(job_repays_gpu(&(struct job){.rule = &flat, .population = 1e8, .generations = 2}, true));
    assert_true(job_repays_gpu(&(struct job){.rule = &flat, .population = 1e8, .generations = 2}, false));
    assert_false(job_repays_gpu(&(struct job){.rule = &flat, .population = 5, .generations = 1e15}, true));
    flat.range = 100;
    assert_false(job_repays_gpu(&(struct job){.rule = &flat, .population = 1e8, .generations = 1e4}, false));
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
        cmocka_unit_test(gpu_or_host),
        cmocka_unit_test(small_runs_never_start_opencl),
        cmocka_unit_test(lasting_dust_moves_to_tiles),
        cmocka_unit_test(an_explosion_ends_on_the_gpu),
        cmocka_unit_test(requests_that_conflict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
