/* cl-tile on small worlds that straddle tile corners, so that tiles are made, linked, swept and grown. */
#include "base/context.h"
#include "support/twin.h"

struct trial {
    const char *rule;
    unsigned dims;
    size_t clusters, cells;
    uint64_t side, generations;
    struct test_limits limits;
    int64_t x; /* of the first cluster */
};

static void agrees_with_the_oracle(void **state) {
    const struct trial *trial = *state;
    ndlife_context *context = context_for("cl-tile", "gpu");
    context->limits = trial->limits;
    struct twin twin = twin_new(context, trial->dims, trial->rule);
    uint64_t seed = 1, population;
    for (int64_t i = 0; i < (int64_t)trial->clusters; i++)
        twin_scatter(&twin, &seed, trial->cells, trial->side, (int64_t[]){trial->x + 96 * i, i % 2, 0, 1, 0});
    assert_ok(context, ndlife_world_step(twin.world, trial->generations));
    assert_ok(context, ndlife_world_population(twin.world, &population)); /* counted on the device */
    twin_catch_up(&twin, 0);
    assert_int_equal(population, twin.oracle.count);
    assert_true(population > 0);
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
        TRIAL("2D, running out of tiles, several pages", "B3/S23", 2, 9, 12, 4, 3,
              {.group_size = 32, .buffer_bytes = 16 << 10}, 0),
        TRIAL("2D, any rule, whole passes", "B34/S34", 2, 1, 20, 5, 17, {.group_size = 16}, 0),
        TRIAL("2D, states and a table across the corner of a Klein bottle", "B2-a3/S12e4/3:K100*+1,8", 2, 1, 20, 4, 3,
              {.group_size = 16}, 46),
        TRIAL("3D, states across the corner of a torus", "B1/S2/3V:T33,3,2", 3, 1, 3, 1, 2, {.group_size = 16}, 16),
        TRIAL("4D, states on a torus", "B1/S2/3:T9,3,2,3", 4, 1, 2, 1, 1, {.group_size = 16}, 4),
        TRIAL("3D", "B5-8/S4-9", 3, 1, 20, 3, 2, {.group_size = 16}, 0),
        TRIAL("4D", "B3/S23", 4, 1, 5, 2, 1, {.group_size = 16}, 0),
        TRIAL("5D", "B1/S2:P3,3,3,3,7", 5, 1, 2, 1, 1, {.group_size = 16}, 0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
