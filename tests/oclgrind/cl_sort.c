/* A generation of cl-sort, and its soups and queries, on small worlds. Small groups make a few hundred records take
 * several groups and tiles. */
#include "base/context.h"
#include "support/twin.h"

#include <string.h>

struct trial {
    const char *shape, *rule;
    unsigned dims;
    size_t cells;
    uint64_t side;
    struct test_limits limits;
};

static void agrees_with_the_oracle(void **state) {
    const struct trial *trial = *state;
    ndlife_context *context = context_for("cl-sort", trial->shape);
    context->limits = trial->limits;
    struct twin twin = twin_new(context, trial->dims, trial->rule);
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, trial->cells, trial->side, NULL);
    twin_step(&twin, strrchr(trial->rule, '/')[1] == 'S' ? 1 : 2); /* the second has dying cells */
    assert_true(twin.oracle.count > 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void soups_and_boxes_agree_with_the_oracle(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.group_size = 4;
    struct twin twin = twin_new(context, 2, "B3/S23");
    uint64_t seed = 1;
    twin_add_soup(&twin, &(struct soup_recipe){{70, 30}, 2, 0.05, 1, 2, 9}, NULL, NULL);
    assert_ok(context, ndlife_world_prepare(twin.world, 1));
    twin_clear(&twin, (int64_t[]){0, 0}, (int64_t[]){20, 10});
    assert_box_matches(&twin, (int64_t[]){10, 5}, (int64_t[]){60, 25}, &seed);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* A count has the keys laid out for one generation, so a longer horizon has them repacked. */
static void repacked_keys_agree_with_the_oracle(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.group_size = 4;
    struct twin twin = twin_new(context, 3, "B3/S23");
    uint64_t seed = 1, population;
    twin_scatter(&twin, &seed, 70, 1000000, NULL);
    assert_ok(context, ndlife_world_population(twin.world, &population));
    assert_ok(context, ndlife_world_prepare(twin.world, 100));
    assert_world_matches(context, twin.world, &twin.oracle);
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
        TRIAL("local memory, whole warps", "gpu", "B3/S23", 2, 40, 9, {.group_size = 64}),
        TRIAL("local memory, several tiles and ranges", "gpu", "B3/S23", 2, 70, 11, {.group_size = 16}),
        TRIAL("local memory, 64-bit keys in batches", "gpu", "B2/S0V", 7, 20, 1000,
              {.range_keys = 1, .group_size = 16}),
        TRIAL("local memory, dying states", "gpu", "B2/S3/4", 2, 20, 7, {.group_size = 16}),
        TRIAL("local memory, a table", "gpu", "B2-a/S12", 2, 20, 7, {.group_size = 16}),
        TRIAL("32-bit keys, groups that share a range", "gpu", "B3/S23", 2, 50, 9, {.group_size = 8}),
        TRIAL("32-bit keys, batches of ranges", "gpu", "B5/S4-9", 3, 20, 3, {.range_keys = 1, .group_size = 4}),
        TRIAL("64-bit keys", "gpu", "B1/S0V", 9, 4, 1000, {.group_size = 4}),
        TRIAL("128-bit keys", "gpu", "B2/S0V", 12, 12, 1000, {.group_size = 32}),
        TRIAL("dying states", "gpu", "B2/S3/4", 2, 30, 8, {.range_keys = 1, .group_size = 8}),
        TRIAL("a table and dying states", "gpu", "B2-a/S12/3", 2, 30, 8, {.group_size = 8}),
        TRIAL("CPU shape, a table and dying states", "cpu", "B2-a/S12/3", 2, 30, 8, {0}),
        TRIAL("CPU shape, batches of ranges", "cpu", "B3/S23", 2, 50, 9, {.range_keys = 1}),
        TRIAL("CPU shape, ranks", "cpu", "B1/S0", 3, 70, 1000000, {0}),
        TRIAL("CPU shape, 128-bit keys", "cpu", "B2/S0V", 12, 12, 1000, {0}),
        cmocka_unit_test_prestate(soups_and_boxes_agree_with_the_oracle, "gpu"),
        cmocka_unit_test_prestate(soups_and_boxes_agree_with_the_oracle, "cpu"),
        cmocka_unit_test_prestate(repacked_keys_agree_with_the_oracle, "gpu"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
