/* cl-brick's steps, edits and queries on small worlds. Small groups and ranges make a few dozen bricks take several
 * ranges, and several rounds of a merge. The CPU shape's step is left out: it reads unset indices and masks them, which
 * Oclgrind cannot follow. */
#include "base/context.h"
#include "support/twin.h"

struct trial {
    const char *rule;
    unsigned dims;
    size_t cells;
    uint64_t side;
    int64_t distance; /* to a second cluster, on every axis */
    struct test_limits limits;
};

static void agrees_with_the_oracle(void **state) {
    const struct trial *trial = *state;
    ndlife_context *context = context_for("cl-brick", "gpu");
    context->limits = trial->limits;
    struct twin twin = twin_new(context, trial->dims, trial->rule);
    uint64_t seed = 1;
    int64_t corner[ORACLE_MAX_DIMS];
    for (size_t axis = 0; axis < COUNT_OF(corner); axis++) corner[axis] = trial->distance;
    twin_scatter(&twin, &seed, trial->cells, trial->side, NULL);
    twin_scatter(&twin, &seed, trial->cells, trial->side, corner);
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void edits_and_boxes_agree_with_the_oracle(void **state) {
    ndlife_context *context = context_for("cl-brick", *state);
    context->limits = (struct test_limits){.range_keys = 1, .group_size = 4};
    struct twin twin = twin_new(context, 2, "B3/S23");
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, 60, 40, NULL);
    assert_ok(context, ndlife_world_prepare(twin.world, 0));
    twin_scatter(&twin, &seed, 20, 20, (int64_t[]){30, 30});
    twin_clear(&twin, (int64_t[]){0, 0}, (int64_t[]){20, 10});
    twin_scatter(&twin, &seed, 5, 9, (int64_t[]){INT64_C(1) << 50, -(INT64_C(1) << 50)}); /* the keys must widen */
    assert_box_matches(&twin, (int64_t[]){10, 5}, (int64_t[]){60, 35}, &seed);
    twin_free(&twin);
    ndlife_context_free(context);
}

#define TRIAL(name, ...)                                                                                               \
    {                                                                                                                  \
        name, agrees_with_the_oracle, NULL, NULL, &(struct trial) {                                                    \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL("whole warps", "B3/S23", 2, 200, 50, 30, {.group_size = 64}),
        TRIAL("ranges of several rounds", "B2/S0", 3, 30, 12, 9, {.range_keys = 1, .group_size = 4}),
        TRIAL("keys of two words", "B3/S23", 2, 30, 12, INT64_C(1) << 40, {.group_size = 4}),
        TRIAL("keys of any width, overflowing", "B1/S0-40", 5, 1, 1, INT64_C(1) << 40, {.group_size = 8}),
        cmocka_unit_test_prestate(edits_and_boxes_agree_with_the_oracle, "gpu"),
        cmocka_unit_test_prestate(edits_and_boxes_agree_with_the_oracle, "cpu"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
