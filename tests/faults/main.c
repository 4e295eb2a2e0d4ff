/* Usage: test_faults [CASE_PATTERN] */
#include "faults/inject.h"
#include "faults/scenario.h"
#include "faults/silent.h"
#include "opencl/device.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

struct row {
    const char *engine, *shape;
    unsigned dims;
    bool with_set_up; /* also fails the calls that a context makes only once; each costs a build */
    const char *rule; /* null for the scenario's own */
};

static ndlife_context *new_context(const struct row *row) {
    ndlife_context *context = context_for(row->engine, row->shape);
    context->limits = (struct test_limits){.range_keys = 600};
    context->threads = 2;
    ndlife_set_profiling(context, row->dims == 2);
    return context;
}

/* A kept context saves building the kernels for each trial. */
static void fail_each_call(const struct row *row, const struct scenario *scenario, enum fault fault,
                           ndlife_context *kept) {
    long trial = 0, failures = 0;
    for (injector.struck = "none"; injector.struck; trial++) {
        ndlife_context *context = kept ? kept : new_context(row);
        long objects = injector.live_objects;
        injector.fault = fault;
        injector.calls_left = trial;
        injector.struck = NULL;
        injector.struck_a_wait = false;
        failures += scenario_play(scenario, context, fault != FAULT_REFUSED);
        assert_int_equal(context->memory_used + context->memory_elsewhere, 0);
        revive_device(context);
        if (!kept) ndlife_context_free(context);
        assert_int_equal(injector.live_objects, objects);
    }
    printf("fault %d: %ld calls struck, %ld ending in an error\n", fault, trial - 1, failures);
    assert_true(failures >= 10);
}

static void survives_each_fault(void **state) {
    const struct row *row = *state;
    void *scratch;
    assert_int_equal(scratch_enter(&scratch), 0);
    injector = (struct injector){.poses_as_gpu = row->shape && *row->shape == 'g'};
    struct scenario scenario = scenario_new(row->dims, row->rule);
    ndlife_context *kept = new_context(row);
    injector.calls_left = -1;
    assert_false(scenario_play(&scenario, kept, false));
    fail_each_call(row, &scenario, FAULT_ALLOCATION, row->shape ? kept : NULL);
    for (enum fault fault = FAULT_FULL; row->shape && fault <= FAULT_RESET; fault++)
        fail_each_call(row, &scenario, fault, kept);
    ndlife_context_free(kept);
    if (row->with_set_up) fail_each_call(row, &scenario, FAULT_SET_UP, NULL);
    assert_int_equal(injector.live_objects, 0);
    oracle_free(&scenario.last);
    assert_int_equal(scratch_leave(&scratch), 0);
}

static size_t budget_of_part(unsigned index, unsigned count, uint64_t cap) {
    ndlife_context *context = context_for("opencl", "gpu");
    if (cap) assert_ok(context, ndlife_set_memory(context, cap));
    assert_ok(context, ndlife_set_part(context, index, count));
    struct device *device;
    assert_ok(context, device_open(context, &device));
    size_t bytes = device_available(device);
    ndlife_context_free(context);
    return bytes;
}

/* Two GPUs of 1 GiB each. POCL reads these variables once, so this test comes first. */
static void parts_on_one_gpu_share_its_memory(void **state) {
    (void)state;
    assert_false(setenv("OCL_ICD_VENDORS", "pocl.icd", 1) || setenv("POCL_DEVICES", "pthread pthread", 1) ||
                 setenv("POCL_MEMORY_LIMIT", "1", 1));
    injector = (struct injector){.poses_as_gpu = true};
    const size_t memory = 1 << 30;
    assert_int_equal(budget_of_part(1, 2, 0), memory / 5 * 4);
    assert_int_equal(budget_of_part(0, 3, 0), memory / 2 / 5 * 4);
    assert_int_equal(budget_of_part(1, 3, 0), memory / 5 * 4);
    assert_int_equal(budget_of_part(2, 3, 0), memory / 2 / 5 * 4);
    assert_int_equal(budget_of_part(7, 8, memory), memory / 4 / 20 * 19);
    assert_int_equal(budget_of_part(7, 8, 1 << 20), 1 << 20);
}

static struct CMUnitTest test_of(const char *name, struct row *row) {
    return (struct CMUnitTest){name, survives_each_fault, NULL, NULL, row};
}

static struct CMUnitTest silent_test_of(const char *name, struct silent_row *row) {
    return (struct CMUnitTest){name, notices_each_silent_fault, NULL, NULL, row};
}

#define SORT_KERNELS                                                                                                   \
    "sample_emitted", "measure_ranges", "emit_records", "radix_sort_alone", "radix_count", "radix_scatter",            \
        "select_living", "scan_sum", "scan_write", "compaction_gather", "count_keys", "bound_keys", "digest_keys",     \
        "bin_keys", "write_keys", "count_soup", "write_soup", "append_living"
#define BRICK_KERNELS                                                                                                  \
    "brick_plan", "brick_step", "brick_gather", "brick_rewrite", "brick_count", "brick_digest", "brick_bounds",        \
        "brick_density"
#define TILE_KERNELS                                                                                                   \
    "tile_wake", "tile_link", "tile_collect", "tile_rehash", "tile_enlist", "tile_count", "tile_step",                 \
        "tile_dirty_all", "tile_zero"
/* On a CPU device the host edits and reads the tiles in place. */
#define TILE_ACCESS_KERNELS                                                                                            \
    "tile_soup", "tile_find", "tile_enter", "tile_add", "tile_clear", "tile_select", "tile_pack", "tile_bounds",       \
        "tile_digest", "tile_density"

int main(int argc, char **argv) {
    if (setenv("NDLIFE_BINARY_CACHE", "0", 1)) return EXIT_FAILURE; /* so that each trial makes the same calls */
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_on_one_gpu_share_its_memory),
        test_of("cpu-hash, 2D", &(struct row){"cpu-hash", NULL, 2, false, NULL}),
        test_of("cpu-brick, 2D", &(struct row){"cpu-brick", NULL, 2, false, NULL}),
        test_of("cpu-brick, 4D", &(struct row){"cpu-brick", NULL, 4, false, NULL}),
        test_of("cpu-tile, 2D", &(struct row){"cpu-tile", NULL, 2, false, NULL}),
        test_of("cpu-tile, 4D", &(struct row){"cpu-tile", NULL, 4, false, NULL}),
        test_of("fold, 4D", &(struct row){"fold", NULL, 4, false, NULL}),
        test_of("hashlife, 2D", &(struct row){"hashlife", NULL, 2, false, NULL}),
        test_of("hashlife, states in 4D", &(struct row){"hashlife", NULL, 4, false, "B1/S/3"}),
        test_of("cl-sort-cpu, 4D", &(struct row){"cl-sort", "cpu", 4, true, NULL}),
        test_of("cl-sort-gpu, 4D", &(struct row){"cl-sort", "gpu", 4, true, NULL}),
        test_of("cl-brick-cpu, 4D", &(struct row){"cl-brick", "cpu", 4, true, NULL}),
        test_of("cl-brick-gpu, 4D", &(struct row){"cl-brick", "gpu", 4, true, NULL}),
        test_of("cl-tile-cpu, 2D", &(struct row){"cl-tile", "cpu", 2, true, NULL}),
        test_of("cl-tile-cpu, 4D", &(struct row){"cl-tile", "cpu", 4, false, NULL}),
        test_of("cl-tile-gpu, 2D", &(struct row){"cl-tile", "gpu", 2, true, NULL}),
        test_of("cl-tile-gpu, 4D", &(struct row){"cl-tile", "gpu", 4, false, NULL}),
        test_of("cpu-hash, states on a torus", &(struct row){"cpu-hash", NULL, 4, false, "B1/S/3:T1100,3,0,0"}),
        test_of("cpu-brick, a torus", &(struct row){"cpu-brick", NULL, 4, false, "B1/S0:T1100,3,0,0"}),
        test_of("cl-sort-cpu, states on a torus", &(struct row){"cl-sort", "cpu", 4, false, "B1/S/3:T1100,3,0,0"}),
        silent_test_of(
            "silent cl-sort-cpu",
            &(struct silent_row){"cl-sort", "cpu", {SORT_KERNELS, "emit_range", "sort_range", "select_range"}}),
        silent_test_of("silent cl-sort-gpu", &(struct silent_row){"cl-sort", "gpu", {SORT_KERNELS, "step_range"}}),
        silent_test_of("silent cl-brick-cpu", &(struct silent_row){"cl-brick", "cpu", {BRICK_KERNELS}}),
        silent_test_of("silent cl-brick-gpu",
                       &(struct silent_row){"cl-brick", "gpu", {BRICK_KERNELS, "brick_emit", "brick_pass"}}),
        silent_test_of("silent cl-tile-cpu", &(struct silent_row){"cl-tile", "cpu", {TILE_KERNELS}}),
        silent_test_of("silent cl-tile-gpu",
                       &(struct silent_row){"cl-tile", "gpu", {TILE_KERNELS, TILE_ACCESS_KERNELS}}),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
