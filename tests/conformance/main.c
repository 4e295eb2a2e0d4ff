/* Usage: test_conformance CONFIGURATION [--quick | --costly | --usual | --varied | CASE_PATTERN]
 * --usual is the first two. They include --varied, except on cl-tile. */
#include "conformance/suite.h"
#include "opencl/device.h"
#include "support/oracle_rule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CRAMPED                                                                                                        \
    { .group_size = 64, .local_bytes = 16 << 10, .buffer_bytes = 32 << 20 }

enum {
    TILES_REFUSE = REFUSES_1D | REFUSES_VON_NEUMANN_FROM_4D,
    BRICKS_REFUSE = REFUSES_1D | REFUSES_VON_NEUMANN | REFUSES_STATES | REFUSES_TABLES,
    HASHLIFE_REFUSES = TILES_REFUSE | REFUSES_GRIDS | REFUSES_FROM_5D,
    FOLD_REFUSES = REFUSES_VON_NEUMANN | REFUSES_SOLID_4D | REFUSES_STATES | REFUSES_TABLES | REFUSES_GRIDS,
};

/* CMake makes tests of each row. */
static const struct configuration configurations[] = {
    {.name = "cpu-hash", .engine = "cpu-hash", .refuses = REFUSES_NOTHING},
    {.name = "fold", .engine = "fold", .refuses = FOLD_REFUSES},
    {.name = "cl-sort-cpu", .engine = "cl-sort", .kernel_shape = "cpu", .refuses = REFUSES_NOTHING},
    {.name = "cl-sort-gpu", .engine = "cl-sort", .kernel_shape = "gpu", .refuses = REFUSES_NOTHING},
    {.name = "cpu-tile-baseline", .engine = "cpu-tile", .simd = "baseline", .refuses = TILES_REFUSE},
    {.name = "cpu-tile-avx2", .engine = "cpu-tile", .simd = "avx2", .refuses = TILES_REFUSE},
    {.name = "cpu-tile-avx512", .engine = "cpu-tile", .simd = "avx512", .refuses = TILES_REFUSE},
    {.name = "cl-tile-cpu", .engine = "cl-tile", .kernel_shape = "cpu", .refuses = TILES_REFUSE},
    {.name = "cl-tile-gpu", .engine = "cl-tile", .kernel_shape = "gpu", .refuses = TILES_REFUSE},
    {.name = "cl-sort-gpu-cramped", .engine = "cl-sort", .kernel_shape = "gpu", .limits = CRAMPED},
    {.name = "cl-tile-gpu-cramped",
     .engine = "cl-tile",
     .kernel_shape = "gpu",
     .limits = CRAMPED,
     .refuses = TILES_REFUSE},
    {.name = "cl-sort-gpu-rusticl", .engine = "cl-sort", .kernel_shape = "gpu", .device = "rusticl"},
    {.name = "cl-tile-gpu-rusticl",
     .engine = "cl-tile",
     .kernel_shape = "gpu",
     .device = "rusticl",
     .refuses = TILES_REFUSE},
    {.name = "cpu-brick-baseline", .engine = "cpu-brick", .simd = "baseline", .refuses = BRICKS_REFUSE},
    {.name = "cpu-brick-avx2", .engine = "cpu-brick", .simd = "avx2", .refuses = BRICKS_REFUSE},
    {.name = "cpu-brick-avx512", .engine = "cpu-brick", .simd = "avx512", .refuses = BRICKS_REFUSE},
    {.name = "hashlife-baseline", .engine = "hashlife", .simd = "baseline", .refuses = HASHLIFE_REFUSES},
    {.name = "hashlife-avx2", .engine = "hashlife", .simd = "avx2", .refuses = HASHLIFE_REFUSES},
    {.name = "hashlife-avx512", .engine = "hashlife", .simd = "avx512", .refuses = HASHLIFE_REFUSES},
    {.name = "cl-brick-cpu", .engine = "cl-brick", .kernel_shape = "cpu", .refuses = BRICKS_REFUSE},
    {.name = "cl-brick-gpu", .engine = "cl-brick", .kernel_shape = "gpu", .refuses = BRICKS_REFUSE},
    {.name = "cl-brick-gpu-cramped",
     .engine = "cl-brick",
     .kernel_shape = "gpu",
     .limits = CRAMPED,
     .refuses = BRICKS_REFUSE},
    {.name = "cl-brick-gpu-rusticl",
     .engine = "cl-brick",
     .kernel_shape = "gpu",
     .device = "rusticl",
     .refuses = BRICKS_REFUSE},
};

static ndlife_context *context_as(const struct configuration *configuration) {
    ndlife_context *context = context_for(configuration->engine, configuration->kernel_shape);
    if (configuration->device) assert_ok(context, ndlife_set_device(context, configuration->device));
    context->limits = configuration->limits;
    return context;
}

ndlife_context *fresh_context(void **state) {
    return context_as(((struct suite *)*state)->configuration);
}

bool start_twin(void **state, unsigned dims, const char *rule, struct twin *twin) {
    const struct suite *suite = *state;
    struct oracle_rule read = oracle_rule_read(rule, dims);
    unsigned needs = (dims == 1 ? REFUSES_1D : 0U) | (read.neighbourhood ? REFUSES_VON_NEUMANN : 0U) |
                     (read.states > 2 ? REFUSES_STATES : 0U) | (read.has_letters || read.is_map ? REFUSES_TABLES : 0U) |
                     (read.grid ? REFUSES_GRIDS : 0U);
    if (read.neighbourhood && dims >= 4) needs |= REFUSES_VON_NEUMANN_FROM_4D;
    if (dims >= 5) needs |= REFUSES_FROM_5D;
    if (needs & suite->configuration->refuses) {
        ndlife_world *world = NULL;
        assert_fails(suite->context, ndlife_world_new(suite->context, dims, rule, &world), NDLIFE_BAD_INPUT,
                     suite->configuration->engine);
        return false;
    }
    *twin = twin_new(suite->context, dims, rule);
    if (dims < 4 || !(suite->configuration->refuses & REFUSES_SOLID_4D)) return true;
    assert_fails(suite->context, ndlife_world_add(twin->world, (int64_t[ORACLE_MAX_DIMS]){[3] = 1}, 1),
                 NDLIFE_BAD_INPUT, suite->configuration->engine);
    twin_free(twin);
    return false;
}

void add_glider(struct twin *twin, int64_t x, int64_t y, int heading) {
    static const int64_t glider[][2] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    unsigned dims = twin->oracle.dims;
    for (unsigned layers = 0; layers < 1U << dims; layers += 4) {
        for (size_t i = 0; i < COUNT_OF(glider); i++) {
            int64_t cell[ORACLE_MAX_DIMS] = {x + heading * glider[i][0], y + heading * glider[i][1]};
            for (unsigned axis = 2; axis < dims; axis++) cell[axis] = layers >> axis & 1;
            twin_add(twin, cell, 1);
        }
    }
}

static int begin_case(void **state) {
    ((struct suite *)*state)->cases_run++;
    context_of(state)->limits = ((struct suite *)*state)->configuration->limits;
    ndlife_set_cancel(context_of(state), NULL, NULL);
    return 0;
}

static void is_the_named_engine(void **state) {
    struct twin twin = twin_new(context_of(state), 2, "B3/S23");
    add_glider(&twin, 0, 0, 1);
    twin_step(&twin, 4);
    assert_string_equal(ndlife_world_engine(twin.world), ((struct suite *)*state)->configuration->engine);
    twin_free(&twin);
}

static bool processor_lacks(const char *simd) {
    setenv("NDLIFE_SIMD", simd, 1);
    ndlife_context *context = context_for("cpu-tile", NULL);
    ndlife_world *world;
    bool lacks = ndlife_world_new(context, 2, NULL, &world) && strstr(ndlife_message(context), "processor lacks");
    ndlife_world_free(world);
    ndlife_context_free(context);
    return lacks;
}

static bool rusticl_is_missing(const struct configuration *configuration) {
    setenv("OCL_ICD_VENDORS", "rusticl.icd", 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    ndlife_context *context = context_as(configuration);
    struct device *device;
    bool is_missing = device_open(context, &device);
    if (is_missing) printf("Skipped, since rusticl (mesa-opencl-icd) is missing: %s\n", ndlife_message(context));
    ndlife_context_free(context);
    return is_missing;
}

static int run(const struct configuration *configuration, const char *choice) {
    enum { SKIPPED = 77 };
    if (configuration->simd && processor_lacks(configuration->simd)) return SKIPPED;
    if (configuration->device && rusticl_is_missing(configuration)) return SKIPPED;
    struct suite suite = {.configuration = configuration, .context = context_as(configuration)};
#define CASE(function) cmocka_unit_test_prestate_setup_teardown(function, begin_case, NULL, &suite)
    const struct CMUnitTest quick_cases[] = {
        CASE(is_the_named_engine),
        CASE(random_soups_and_rules),
        CASE(lonely_cells_survive_under_s0),
        CASE(known_objects),
        CASE(gliders_round_a_torus),
        CASE(cancellation_on_a_torus_leaves_the_world_whole),
        CASE(a_tube_ends_at_the_edge),
        CASE(grids_are_joined_as_in_golly),
        CASE(gliders_cross_a_shrunken_gap),
        CASE(still_lifes_on_the_edges),
        CASE(glider_stops_at_the_edge),
        CASE(keys_narrow_in_mid_run),
        CASE(windows),
        CASE(queries_of_boxes),
        CASE(density_grids),
        CASE(clusters_on_tile_corners),
        CASE(glider_wakes_sleepers),
        CASE(oscillators_in_uneven_slices),
        CASE(edits_beside_sleepers),
        CASE(tiles_outgrow_a_buffer),
        CASE(empty_start),
        CASE(extinction),
        CASE(add_and_clear_between_steps),
        CASE(tiny_ranges),
        CASE(small_buffers),
        CASE(exhausted_memory_leaves_the_world_whole),
        CASE(cancellation_leaves_the_world_whole),
    };
    /* On OpenCL these take programs of their own, or many launches. */
    const struct CMUnitTest costly_cases[] = {
        CASE(few_cells_in_many_dimensions), CASE(counts_above_a_byte),   CASE(known_populations),
        CASE(far_apart_clusters),           CASE(keys_widen_in_mid_run), CASE(thread_counts),
        CASE(soups_of_every_shape),
    };
    /* On cl-tile nearly every rule of these takes a program of its own. */
    const struct CMUnitTest varied_cases[] = {
        CASE(dying_states),
        CASE(tables),
        CASE(tori_and_walls),
        CASE(skewed_grids),
        CASE(states_far_apart_and_in_tiny_ranges),
    };
    bool is_pattern = *choice != '-', is_whole = is_pattern || !strcmp(choice, "--usual");
    bool has_quick = is_whole || !strcmp(choice, "--quick"), builds_each = !strcmp(configuration->engine, "cl-tile");
    int failures = 0;
    if (has_quick) failures += cmocka_run_group_tests(quick_cases, NULL, NULL);
    if (is_pattern || !strcmp(choice, "--varied") || (has_quick && !builds_each))
        failures += cmocka_run_group_tests(varied_cases, NULL, NULL);
    if (is_whole || !strcmp(choice, "--costly")) failures += cmocka_run_group_tests(costly_cases, NULL, NULL);
    ndlife_context_free(suite.context);
    if (suite.cases_run) return failures;
    fprintf(stderr, "no case matches '%s'\n", choice);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    const char *choice = argc > 2 ? argv[2] : "*";
    if (*choice != '-') cmocka_set_test_filter(choice);
    for (size_t i = 0; argc > 1 && i < COUNT_OF(configurations); i++)
        if (!strcmp(argv[1], configurations[i].name)) return run(&configurations[i], choice);
    fprintf(stderr, "usage: test_conformance CONFIGURATION [--quick | --costly | --usual | --varied | "
                    "CASE_PATTERN]\nconfigurations:\n");
    for (size_t i = 0; i < COUNT_OF(configurations); i++) fprintf(stderr, "  %s\n", configurations[i].name);
    return 2;
}
