/* cl-tile's edits and queries on the device. */
#include "base/context.h"
#include "support/twin.h"
#include "world/world.h"

static void edits_agree_with_the_oracle(void **state) {
    ndlife_context *context = context_for("cl-tile", "gpu");
    context->limits.group_size = 16;
    struct twin twin = twin_new(context, 2, *state);
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, 30, 6, (int64_t[]){-3, 20});
    assert_ok(context, ndlife_world_prepare(twin.world, 1));
    twin_clear(&twin, (int64_t[]){-1, 0}, (int64_t[]){0, 22});
    assert_ok(context, ndlife_world_add_strips(twin.world, (int64_t[]){5, 5, 7, 94, 20, 7}, 2));
    oracle_add(&twin.oracle, (int64_t[]){5, 5, 6, 5, 7, 5, 94, 20, 95, 20, 96, 20}, 6);
    twin_add_soup(&twin, &(struct soup_recipe){{2, 50}, 2, 0.1, 1, 8, 3}, NULL, NULL); /* copies share new tiles */
    assert_box_matches(&twin, (int64_t[]){-2, 1}, (int64_t[]){95, 21}, &seed);
    twin_step(&twin, 1);
    uint64_t counts[MOST_STATES] = {0}, live = 0;
    assert_ok(context, engine_count_states(twin.world->engine, &whole_lattice, counts));
    for (size_t i = 0; i < twin.oracle.count; i++) live += twin.oracle.states[i] == 1;
    assert_int_equal(counts[0], live);
    assert_int_equal(counts[1], twin.oracle.count - live);
    twin_free(&twin);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(edits_agree_with_the_oracle, "B3/S23"),
                                       cmocka_unit_test_prestate(edits_agree_with_the_oracle, "B3/S23/4")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
