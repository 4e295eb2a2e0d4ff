/* The OpenCL layer: choosing a device, buffers under the budget, and programs. */
#define CL_TARGET_OPENCL_VERSION 120
#include "base/memory.h"
#include "kernel_sources.h"
#include "opencl/driver.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/* As a prelude, the loop probe brings the macros of progress.h. */
static const char number_items[] = "kernel void number_items(global uint *out, uint first, PROGRESS_PARAMETERS) {\n"
                                   "    BEGIN_KERNEL();\n"
                                   "    out[get_global_id(0)] = first + get_global_id(0) * 3;\n"
                                   "    END_KERNEL();\n"
                                   "}\n";

static int new_context(void **state) {
    *state = ndlife_context_new();
    return !*state;
}

static int free_context(void **state) {
    ndlife_context_free(*state);
    return 0;
}

static struct device *open_cpu(ndlife_context *context) {
    struct device *device;
    assert_ok(context, ndlife_set_device(context, "cpu"));
    assert_ok(context, device_open(context, &device));
    return device;
}

/* Makes no assertion, so that a child process can call it. */
static ndlife_status run_a_kernel(ndlife_context *context) {
    struct device *device;
    struct program *program;
    struct buffer buffer;
    uint32_t last = 0;
    TRY(device_open(context, &device));
    TRY(program_build(device, loop_probe_source, number_items, 64, &program));
    size_t items = 5 * program_group_size(program);
    TRY(buffer_create(device, items * sizeof last, &buffer));
    TRY(LAUNCH(program, "number_items", 5, ARG_BUFFER(buffer), ARG_U32(7)));
    TRY(buffer_read(device, buffer, (items - 1) * sizeof last, sizeof last, &last));
    buffer_release(device, &buffer);
    return last == 7 + (items - 1) * 3 ? NDLIFE_OK : FAIL(context, NDLIFE_DEVICE_FAILURE, "wrong result");
}

/* Drivers read the environment once, so each case takes a process in which OpenCL has not started. */
static void assert_run_with(const char *variable, const char *value, ndlife_status expected, const char *words) {
    pid_t child = fork();
    if (!child) {
        unsetenv("POCL_CACHE_DIR");
        unsetenv("XDG_CACHE_HOME");
        setenv("TMPDIR", BUILD_DIR, 1);
        if (value)
            setenv(variable, value, 1);
        else
            unsetenv(variable);
        ndlife_context *context = ndlife_context_new();
        _exit(run_a_kernel(context) != expected || !strstr(ndlife_message(context), words));
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void runs_without_a_writable_cache(void **state) {
    (void)state;
    assert_run_with("HOME", SOURCE_DIR "/CMakeLists.txt", NDLIFE_OK, "");
    assert_run_with("HOME", NULL, NDLIFE_OK, "");
    assert_run_with("POCL_CACHE_DIR", "/proc", NDLIFE_OK, "");
}

static void no_platform_names_the_package(void **state) {
    (void)state;
    assert_run_with("OCL_ICD_VENDORS", SOURCE_DIR "/cmake", NDLIFE_DEVICE_FAILURE, "pocl-opencl-icd");
}

static void note_default(void *user, const ndlife_device_info *device) {
    if (device->is_default) *(int *)user = (int)device->index;
}

static void the_listed_default_opens_by_index_and_by_name(void **state) {
    ndlife_context *context = *state;
    int usual = -1;
    assert_ok(context, ndlife_list_devices(context, note_default, &usual));
    assert_true(usual >= 0);
    struct device *device;
    assert_ok(context, device_open(context, &device));
    const struct device first = *device;
    char names[2][16];
    (void)snprintf(names[0], sizeof *names, "%d", usual);
    (void)snprintf(names[1], sizeof *names, "%.12s", first.name + 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        device_close(context);
        assert_ok(context, ndlife_set_device(context, names[i]));
        assert_ok(context, device_open(context, &device));
        assert_string_equal(device->name, first.name);
    }
}

static void an_unknown_device_is_refused(void **state) {
    ndlife_context *context = *state;
    struct device *device;
    assert_ok(context, ndlife_set_device(context, "abacus"));
    assert_fails(context, device_open(context, &device), NDLIFE_DEVICE_FAILURE, "matches 'abacus'; there is 0: ");
}

static void a_thread_cap_holds(void **state) {
    ndlife_context *context = *state;
    assert_ok(context, ndlife_set_threads(context, 1));
    assert_int_equal(open_cpu(context)->compute_units, 1);
    assert_ok(context, run_a_kernel(context));
}

/* POCL crashes now and then if one is released. */
static void a_sub_device_outlives_its_context(void **state) {
    ndlife_context *context = *state;
    assert_ok(context, ndlife_set_threads(context, 1));
    cl_device_id first = open_cpu(context)->driver->id;
    assert_int_equal(clRetainDevice(first), CL_SUCCESS); /* so that a new one could not take its address */
    device_close(context);
    assert_ptr_equal(open_cpu(context)->driver->id, first);
    assert_ok(context, run_a_kernel(context));
}

static void buffers_zero_copy_and_keep_to_the_limits(void **state) {
    ndlife_context *context = *state;
    assert_ok(context, ndlife_set_memory(context, 8 * (size_t)MIB));
    context->limits.buffer_bytes = 6 * (size_t)MIB;
    struct device *device = open_cpu(context);
    size_t available = device_available(device);
    struct buffer large, small, empty, refused;
    assert_ok(context, buffer_create(device, 5 * (size_t)MIB, &large));
    assert_ok(context, buffer_create(device, 12, &small));
    assert_ok(context, buffer_create(device, 0, &empty));
    assert_fails(context, buffer_create(device, 7 * (size_t)MIB, &refused), NDLIFE_OUT_OF_MEMORY, "allows buffers of");
    assert_fails(context, buffer_create(device, 4 * (size_t)MIB, &refused), NDLIFE_OUT_OF_MEMORY, "memory");

    uint32_t words[3] = {1, 2, 3};
    assert_ok(context, buffer_write(device, small, 0, sizeof words, words));
    assert_ok(context, buffer_write(device, large, 5032, sizeof words, words));
    assert_ok(context, buffer_zero(device, large, 40, 5000));
    assert_ok(context, buffer_copy(device, large, 5036, small, 0, 8));
    assert_ok(context, buffer_copy(device, empty, 0, small, 0, 0));
    assert_ok(context, buffer_read(device, small, 0, sizeof words, words));
    assert_memory_equal(words, ((uint32_t[]){0, 3, 3}), sizeof words);

    struct buffer *all[] = {&large, &small, &empty, &refused};
    for (size_t i = 0; i < COUNT_OF(all); i++) buffer_release(device, all[i]);
    assert_int_equal(device_available(device), available);
}

static void programs_are_cached_and_failures_are_named(void **state) {
    ndlife_context *context = *state;
    struct device *device = open_cpu(context);
    struct program *program, *again;
    assert_ok(context, program_build(device, loop_probe_source, number_items, 64, &program));
    assert_ok(context, program_build(device, loop_probe_source, number_items, 64, &again));
    assert_ptr_equal(program, again);
    assert_fails(context, program_build(device, "", number_items, 1, &again), NDLIFE_DEVICE_FAILURE, "error: ");
    assert_fails(context, LAUNCH(program, "number_items", 0, ARG_U32(0)), NDLIFE_DEVICE_FAILURE, "GLOBAL_WORK_SIZE");
    assert_fails(context, LAUNCH(program, "absent", 1, ARG_U32(0)), NDLIFE_DEVICE_FAILURE, "launch absent");
}

static void a_kernel_that_stops_early_loses_the_device(void **state) {
    ndlife_context *context = *state;
    static const char quitter[] = "kernel void quitter(uint quits, PROGRESS_PARAMETERS) {\n"
                                  "    BEGIN_KERNEL();\n"
                                  "    if (get_group_id(0) == quits) return;\n"
                                  "    END_KERNEL();\n"
                                  "}\n";
    struct device *device = open_cpu(context);
    struct program *program;
    assert_ok(context, program_build(device, loop_probe_source, quitter, 1, &program));
    for (int i = 0; i < 2500; i++) assert_ok(context, LAUNCH(program, "quitter", 5, ARG_U32(5)));
    assert_ok(context, device_finish(device));
    assert_ok(context, LAUNCH(program, "quitter", 5, ARG_U32(3)));
    assert_ok(context, LAUNCH(program, "quitter", 5, ARG_U32(5)));
    assert_fails(context, device_finish(device), NDLIFE_DEVICE_FAILURE, "did not finish");
    assert_fails(context, LAUNCH(program, "quitter", 5, ARG_U32(5)), NDLIFE_DEVICE_FAILURE, "was lost");
}

/* Any driver but POCL meets the probe when it is opened, and a GPU must pass it. */
static void the_loop_probe_finds_no_limit_where_there_is_none(void **state) {
    ndlife_context *context = *state;
    struct device *device = open_cpu(context);
    struct program *program;
    assert_ok(context, program_build(device, "", loop_probe_source, 1, &program));
    assert_ok(context, program_launch(program, "probe_loop", 1, NULL, 0));
    assert_ok(context, device_finish(device));
    assert_int_equal(device->driver->progress.seen[PROGRESS_PROBED_ROUNDS], PROBE_ROUNDS);
}

static void groups_shrink_until_local_memory_fits(void **state) {
    ndlife_context *context = *state;
    assert_ok(context, ndlife_set_kernel_shape(context, "gpu"));
    context->limits.group_size = 200;
    static const char hungry[] = "kernel void hungry(global uint *data) {\n"
                                 "    local uint shared[GROUP_SIZE * 100];\n"
                                 "    shared[data[0]] = data[1];\n"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "    data[2] = shared[data[3]];\n"
                                 "}\n";
    struct device *device = open_cpu(context);
    struct program *program;
    assert_int_equal(device->max_group_size, 128);
    assert_ok(context, program_build(device, "", hungry, 256, &program));
    assert_int_equal(program_group_size(program), 64);
}

#define WITH_CONTEXT(test) cmocka_unit_test_setup_teardown(test, new_context, free_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_without_a_writable_cache),
        cmocka_unit_test(no_platform_names_the_package),
        WITH_CONTEXT(the_listed_default_opens_by_index_and_by_name),
        WITH_CONTEXT(an_unknown_device_is_refused),
        WITH_CONTEXT(a_thread_cap_holds),
        WITH_CONTEXT(a_sub_device_outlives_its_context),
        WITH_CONTEXT(buffers_zero_copy_and_keep_to_the_limits),
        WITH_CONTEXT(programs_are_cached_and_failures_are_named),
        WITH_CONTEXT(a_kernel_that_stops_early_loses_the_device),
        WITH_CONTEXT(the_loop_probe_finds_no_limit_where_there_is_none),
        WITH_CONTEXT(groups_shrink_until_local_memory_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
