/* Mesa's CPU device ends a work-item's loops after 65,535 rounds, and says nothing. Exits 77 without it. */
#include "engines/known_answers.h"
#include "engines/registry.h"
#include "kernel_sources.h"
#include "opencl/device.h"
#include "support/twin.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const engines[] = {"cl-sort", "cl-brick", "cl-tile"};

static void soups_are_right_and_the_device_is_guarded(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        ndlife_context *context = context_for(engines[i], NULL);
        struct twin twin = twin_new(context, 2, "B3/S23");
        uint64_t seed = 1;
        twin_scatter(&twin, &seed, 40000, 300, NULL);
        twin_step(&twin, 3);
        assert_true(twin.oracle.count > 20000);
        size_t known = known_answer_like(engine_called(engines[i]), &(struct rule){.dims = 2});
        assert_true(context->device->right_answers >> known & 1);
        twin_free(&twin);
        ndlife_context_free(context);
    }
}

static void the_cpu_shape_is_refused(void **state) {
    (void)state;
    ndlife_context *context = context_for("opencl", "cpu");
    struct device *device;
    assert_fails(context, device_open(context, &device), NDLIFE_DEVICE_FAILURE, "loops after 65535 rounds");
    ndlife_context_free(context);
}

/* Only the group's last item has long loops, and neither of the two reaches the limit alone. */
static void a_loop_that_is_cut_short_is_an_error(void **state) {
    (void)state;
    static const char source[] = "kernel void spin(global uint *out, uint rounds, PROGRESS_PARAMETERS) {\n"
                                 "    BEGIN_KERNEL();\n"
                                 "    uint x = 1, own = get_local_id(0) + 1 == GROUP_SIZE ? rounds : 0;\n"
                                 "    for (uint i = 0; i < own; i++) x = x * x + i;\n"
                                 "    for (uint i = 0; i < own; i++) x = x * x - i;\n"
                                 "    out[get_local_id(0)] = x;\n"
                                 "    END_KERNEL();\n"
                                 "}\n";
    ndlife_context *context = context_for("opencl", NULL);
    struct device *device;
    struct program *program;
    struct buffer out;
    assert_ok(context, device_open(context, &device));
    assert_ok(context, program_build(device, loop_probe_source /* for its macros */, source, 32, &program));
    assert_ok(context, buffer_create(device, 32 * sizeof(uint32_t), &out));
    assert_ok(context, LAUNCH(program, "spin", 1, ARG_BUFFER(out), ARG_U32(30000)));
    assert_ok(context, device_finish(device));
    assert_ok(context, LAUNCH(program, "spin", 1, ARG_BUFFER(out), ARG_U32(40000)));
    assert_fails(context, device_finish(device), NDLIFE_DEVICE_FAILURE, "cut a kernel's loop short");
    buffer_release(device, &out);
    ndlife_context_free(context);
}

static void count_check(void *count, const char *engine, const char *shape, const char *failure, double seconds) {
    (void)engine, (void)seconds;
    assert_string_equal(shape, "gpu");
    assert_null(failure);
    ++*(size_t *)count;
}

static void the_selftest_runs_the_shape_that_works(void **state) {
    (void)state;
    ndlife_context *context = context_for("cl-tile", NULL);
    size_t checks = 0;
    assert_ok(context, ndlife_selftest(context, count_check, &checks));
    assert_int_equal(checks, 1);
    ndlife_context_free(context);
}

static void note_device(void *found, const ndlife_device_info *device) {
    (void)device;
    *(bool *)found = true;
}

int main(void) {
    enum { SKIPPED = 77 };
    if (setenv("OCL_ICD_VENDORS", "rusticl.icd", 1) || setenv("RUSTICL_ENABLE", "llvmpipe", 1) ||
        unsetenv("NDLIFE_DEVICE") || unsetenv("NDLIFE_KERNEL_SHAPE"))
        return EXIT_FAILURE;
    ndlife_context *context = ndlife_context_new();
    bool found = false;
    assert_ok(context, ndlife_list_devices(context, note_device, &found));
    ndlife_context_free(context);
    if (!found) {
        puts("Skipped, since rusticl (mesa-opencl-icd) is missing");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_are_right_and_the_device_is_guarded),
        cmocka_unit_test(the_cpu_shape_is_refused),
        cmocka_unit_test(a_loop_that_is_cut_short_is_an_error),
        cmocka_unit_test(the_selftest_runs_the_shape_that_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
