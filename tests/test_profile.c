/* Profiles: stages, their bytes and launches, host waits, and peak memory. */
#include "base/memory.h"
#include "support/twin.h"

#include <string.h>

struct profile {
    size_t count;
    ndlife_stage_info stages[16];
    uint64_t host_waits;
};

static void keep_stage(void *user, const ndlife_stage_info *stage) {
    struct profile *profile = user;
    profile->stages[profile->count++] = *stage;
}

static struct profile take_profile(ndlife_context *context) {
    struct profile profile = {0};
    assert_ok(context, ndlife_take_profile(context, keep_stage, &profile, &profile.host_waits));
    return profile;
}

static ndlife_stage_info stage_named(const struct profile *profile, const char *name) {
    for (size_t i = 0; i < profile->count; i++)
        if (!strcmp(profile->stages[i].name, name)) return profile->stages[i];
    fail_msg("no stage is called %s", name);
    return profile->stages[0];
}

static struct twin blinker_in(ndlife_context *context) {
    struct twin twin = twin_new(context, 2, "B3/S23");
    twin_add(&twin, (int64_t[]){20, 20, 21, 20, 22, 20}, 3);
    return twin;
}

static void a_sorted_generation_has_its_stages(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    ndlife_set_profiling(context, true);
    struct twin twin = blinker_in(context);
    twin_step(&twin, 2);
    struct profile profile = take_profile(context);
    enum { CELLS = 2 * 3, RECORDS = CELLS * 9, KEY_BYTES = 4 };
    bool is_fused = !strcmp(*state, "gpu"); /* so that records stay in local memory */
    assert_int_equal(stage_named(&profile, "upload").bytes, 3 * KEY_BYTES);
    assert_int_equal(stage_named(&profile, "emit").bytes, RECORDS * (is_fused ? 1 : 2) * KEY_BYTES);
    assert_int_equal(stage_named(&profile, "emit").launches, is_fused ? 0 : 2);
    assert_int_equal(stage_named(&profile, "run-length").bytes, (CELLS + (is_fused ? 0 : RECORDS)) * KEY_BYTES);
    assert_int_equal(stage_named(&profile, "sort").launches, 2);
    assert_true(stage_named(&profile, "sort").seconds > 0);
    assert_int_equal(stage_named(&profile, "compact").launches, 4);
    assert_int_equal(stage_named(&profile, "download").bytes, 3 * KEY_BYTES);
    assert_true(profile.host_waits >= 2);

    double speed;
    assert_ok(context, ndlife_measure_copy(context, &speed));
    assert_true(speed > 0);
    profile = take_profile(context);
    assert_int_equal(profile.count + profile.host_waits, 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void tile_steps_are_counted_on_the_device(void **state) {
    (void)state;
    ndlife_context *context = context_for("cl-tile", "gpu");
    struct twin twin = blinker_in(context);
    twin_step(&twin, 16);
    (void)take_profile(context);
    ndlife_set_profiling(context, true);
    twin_step(&twin, 1);
    struct profile profile = take_profile(context);
    enum { TILE_BYTES = 3 * 48 * 8 + 9 * 4 };
    assert_int_equal(stage_named(&profile, "tile step").launches, 1);
    assert_int_equal(stage_named(&profile, "tile step").bytes, TILE_BYTES);
    assert_true(stage_named(&profile, "directory").seconds > 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Gliders leave tiles behind and ask for new ones, so the run has its sweeps. */
static void a_steady_run_seldom_waits(void **state) {
    (void)state;
    enum { GENERATIONS = 2048 };
    static const char *const files[] = {SOURCE_DIR "/data/glider.txt", SOURCE_DIR "/data/bays-glider.txt"};
    ndlife_context *context = context_for("cl-tile", "gpu");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ndlife_world *world;
        assert_ok(context, ndlife_world_load(context, files[i], NULL, 0, i ? "B5/S45" : "B3/S23", &world));
        assert_ok(context, ndlife_world_step(world, 64));
        (void)take_profile(context);
        assert_ok(context, ndlife_world_step(world, GENERATIONS));
        struct profile profile = take_profile(context);
        assert_true(stage_named(&profile, "tile step").launches >= GENERATIONS / 8);
        print_message("%uD: %u waits\n", ndlife_world_dims(world), (unsigned)profile.host_waits);
        assert_in_range(profile.host_waits, 1, GENERATIONS / 8);
        ndlife_world_free(world);
    }
    ndlife_context_free(context);
}

static void the_peak_starts_afresh_from_what_is_held(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu-hash", NULL);
    assert_ok(context, memory_charge(context, 1000));
    memory_note_elsewhere(context, 500);
    memory_refund(context, 900);
    assert_int_equal(ndlife_take_peak_memory(context), 1500);
    assert_int_equal(ndlife_take_peak_memory(context), 600);
    assert_int_equal(take_profile(context).count, 0);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_sorted_generation_has_its_stages, "cpu"),
        cmocka_unit_test_prestate(a_sorted_generation_has_its_stages, "gpu"),
        cmocka_unit_test(tile_steps_are_counted_on_the_device),
        cmocka_unit_test(a_steady_run_seldom_waits),
        cmocka_unit_test(the_peak_starts_afresh_from_what_is_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
