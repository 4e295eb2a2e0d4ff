/* The known answers, and the guard that keeps worlds off a faulty device. All OpenCL here is faulty on purpose. */
#include "engines/keys/key_set.h"
#include "engines/known_answers.h"
#include "engines/registry.h"
#include "opencl/device.h"
#include "rule/text.h"
#include "support/faulty_driver.h"
#include "support/twin.h"
#include "world/guard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 4096 };

static ndlife_status add_to_oracle(void *oracle, const int64_t *cells, size_t count) {
    oracle_add(oracle, cells, count);
    return NDLIFE_OK;
}

static void the_answers_are_the_oracles(void **state) {
    (void)state;
    unsigned wrong = 0;
    for (const struct known_answer *known = known_answers; known < known_answers + KNOWN_ANSWERS; known++) {
        struct oracle oracle = {.dims = known->dims, .rule = known->rule};
        assert_int_equal(known_answer_start(known, add_to_oracle, &oracle), NDLIFE_OK);
        for (unsigned i = 0; i < known->generations; i++) assert_true(oracle_step(&oracle));
        assert_true(oracle.count > 1000);
        if (oracle.count != known->population || oracle_digest(&oracle) != known->digest) {
            print_error("%s: should be %zu, 0x%016" PRIx64 "\n", known->name, oracle.count, oracle_digest(&oracle));
            wrong++;
        }
        oracle_free(&oracle);
    }
    assert_int_equal(wrong, 0);
}

static ndlife_status add_to_set(void *set, const int64_t *cells, size_t count) {
    return strip_log_add_cells(&((struct key_set *)set)->added, cells, count);
}

static void the_keys_are_as_wide_as_their_names_say(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    for (const struct known_answer *known = known_answers; known_answer_suits(known, general_engine); known++) {
        struct rule rule = {0};
        assert_ok(context, rule_parse(context, known->rule, known->dims, &rule));
        struct key_set set = key_set_empty(context, &rule);
        assert_ok(context, known_answer_start(known, add_to_set, &set));
        assert_ok(context, key_set_pack(&set, known->generations));
        assert_int_equal(8 * set.key_bytes, strtoul(known->name, NULL, 10));
        key_set_free(&set);
        rule_free(context, &rule);
    }
    ndlife_context_free(context);
}

static void log_warning(void *log, const char *message) {
    size_t used = strlen(log);
    snprintf((char *)log + used, LOG_BYTES - used, "%s\n", message);
}

static ndlife_context *context_with_device_as(const char *type, const char *engine) {
    ndlife_context *context = context_for(engine, NULL);
    assert_ok(context, ndlife_set_kernel_shape(context, "cpu"));
    struct device *device;
    assert_ok(context, device_open(context, &device));
    device->type = type;
    return context;
}

static ndlife_world *soup_in(ndlife_context *context, unsigned dims, const char *rule, uint64_t side) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, dims, rule, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){side, side, side}, dims, 0.3, 1, 1, 0, NULL, NULL));
    return world;
}

static uint64_t digest_after_a_step(ndlife_context *context, ndlife_world *world) {
    uint64_t digest;
    assert_ok(context, ndlife_world_step(world, 1));
    assert_ok(context, ndlife_world_digest(world, &digest));
    ndlife_world_free(world);
    return digest;
}

/* A job that `auto` would give to a GPU stays on the host, with one warning however many worlds there are. */
static void assert_auto_stays_home(const char *rule, const char *engine, const char *cause) {
    ndlife_context *context = context_with_device_as("gpu", "auto"), *native = context_for("cpu", NULL);
    char log[LOG_BYTES] = "";
    ndlife_set_warning(context, log_warning, log);
    uint64_t expected = digest_after_a_step(native, soup_in(native, 3, rule, 80));
    for (int worlds = 0; worlds < 2; worlds++) {
        ndlife_world *world = soup_in(context, 3, rule, 80);
        assert_ok(context, ndlife_world_prepare(world, 1000000));
        assert_string_equal(ndlife_world_engine(world), engine);
        assert_true(digest_after_a_step(context, world) == expected);
    }
    if (!strstr(log, "did not pass the self-test") || !strstr(log, cause)) fail_msg("the warnings were: %s", log);
    assert_string_equal(strchr(log, '\n'), "\n");
    ndlife_context_free(context);
    ndlife_context_free(native);
}

static void auto_leaves_a_device_that_answers_wrongly(void **state) {
    (void)state;
    assert_auto_stays_home("B5/S45", "cpu-tile", "3D tiles: wrong answer");
}

static void auto_leaves_a_device_that_cannot_build(void **state) {
    (void)state;
    assert_auto_stays_home("R1,C2,S4-6,B5,NC", "cpu-hash", "build kernels");
}

static void a_world_on_a_grid_has_its_own_check(void **state) {
    (void)state;
    assert_auto_stays_home("B4/S4/5:T90,90,90", "cpu-tile", "3D tiles on a grid: wrong answer");
}

static void a_named_engine_fails_with_its_world_whole(void **state) {
    (void)state;
    ndlife_context *context = context_with_device_as("accelerator", "cl-tile");
    ndlife_world *world;
    uint64_t before, after;
    assert_ok(context, ndlife_world_new(context, 3, "B5/S45", &world));
    assert_fails(context, ndlife_world_add_soup(world, (uint64_t[]){9}, 1, 0.5, 1, 1, 0, NULL, NULL),
                 NDLIFE_DEVICE_FAILURE, "self-test of cl-tile");
    assert_ok(context, ndlife_world_add(world, (int64_t[]){1, 2, 3, 40, 50, 60}, 2));
    assert_ok(context, ndlife_world_digest(world, &before));
    for (int tries = 0; tries < 2; tries++)
        assert_fails(context, ndlife_world_step(world, 1), NDLIFE_DEVICE_FAILURE, "self-test of cl-tile");
    assert_ok(context, ndlife_world_digest(world, &after));
    assert_true(before == after);
    assert_int_equal(ndlife_world_generation(world), 0);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static bool always(void *user) {
    (void)user;
    return true;
}

static void a_cancelled_check_is_no_verdict(void **state) {
    (void)state;
    ndlife_context *context = context_with_device_as("gpu", "auto");
    ndlife_set_cancel(context, always, NULL);
    assert_fails(context, guard_engine(context, engine_called("cl-tile"), &(struct rule){.dims = 3}), NDLIFE_CANCELLED,
                 "interrupted");
    assert_false(guard_has_refused(context));
    assert_fails(context, ndlife_selftest(context, NULL, NULL), NDLIFE_CANCELLED, "interrupted");
    ndlife_context_free(context);
}

int main(void) {
    if (setenv("POCL_EXTRA_BUILD_FLAGS", FAULTY_BUILD_FLAGS, 1) || setenv("OCL_ICD_VENDORS", "pocl.icd", 1))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answers_are_the_oracles),
        cmocka_unit_test(the_keys_are_as_wide_as_their_names_say),
        cmocka_unit_test(auto_leaves_a_device_that_answers_wrongly),
        cmocka_unit_test(auto_leaves_a_device_that_cannot_build),
        cmocka_unit_test(a_world_on_a_grid_has_its_own_check),
        cmocka_unit_test(a_named_engine_fails_with_its_world_whole),
        cmocka_unit_test(a_cancelled_check_is_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
