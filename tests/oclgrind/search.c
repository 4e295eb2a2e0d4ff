/* The kernel of a search on a few tiny soups, in each way that it shares words among its work-items. */
#include "support/batches.h"

static void agrees_with_the_host(void **state) {
    ndlife_context *context = context_for("opencl", "gpu");
    context->limits.group_size = 8;
    assert_same_as_one_thread(context, *state);
}

int main(void) {
    static struct batch_case life = {"B3/S23", 2, 4, 0.5, 2, 7, NULL},
                             table = {"B2-a3/S12e4/3:T5,4", 2, 4, 0.5, 1, 3, NULL},
                             axes = {"B3,9/S2,3:T2,2,2,2", 4, 2, 0.2, 1, 2, NULL},
                             neighbours = {"B1/S2V:P3,3,3", 3, 2, 0.5, 1, 2, NULL};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(agrees_with_the_host, &life),
        cmocka_unit_test_prestate(agrees_with_the_host, &table),
        cmocka_unit_test_prestate(agrees_with_the_host, &axes),
        cmocka_unit_test_prestate(agrees_with_the_host, &neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
