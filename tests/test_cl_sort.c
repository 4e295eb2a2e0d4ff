/* The paths of cl-sort that only huge worlds take, reached by lowering the limits. The conformance suite has the rest.
 */
#include "base/memory.h"
#include "support/twin.h"

static void live_arrays_span_many_buffers(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 2048;
    struct twin twin = twin_new(context, 2, "B3/S023");
    uint64_t seed = 1;
    twin_scatter(&twin, &seed, 3000, 90, NULL);
    twin_step(&twin, 3);
    assert_true(twin.oracle.count * sizeof(uint32_t) > 3 * context->limits.buffer_bytes);
    twin_free(&twin);
    assert_int_equal(context->memory_used, 0);
    ndlife_context_free(context);
}

/* The buffers hold 750 votes, and each inner cell of a solid cube gets 729 of them. */
static void overfull_ranges_are_split(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 3000;
    struct twin twin = twin_new(context, 6, "B1,/S60-728");
    uint64_t seed = 2;
    twin_scatter(&twin, &seed, 300, 3, NULL);
    twin_step(&twin, 1);
    assert_true(twin.oracle.count > 0);
    twin_free(&twin);
    ndlife_context_free(context);
}

/* Opposite corners of a box with 8 bits an axis leave no bit for the flag of a vote. */
static void keys_may_fill_their_width(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    struct twin twin = twin_new(context, 4, "B2/S0V");
    for (int64_t i = 0; i < 250; i++) twin_add(&twin, (int64_t[]){i, i, i, i}, 1);
    twin_step(&twin, 1);
    assert_int_equal(twin.oracle.count, 250);
    twin_free(&twin);
    ndlife_context_free(context);
}

static void offsets_beyond_a_buffer_are_an_error(void **state) {
    ndlife_context *context = context_for("cl-sort", *state);
    context->limits.buffer_bytes = 2048;
    struct twin twin = twin_new(context, 6, "B3/S23");
    uint64_t seed = 3;
    twin_scatter(&twin, &seed, 10, 2, NULL);
    assert_fails(context, ndlife_world_step(twin.world, 1), NDLIFE_OUT_OF_MEMORY, "allows buffers of");
    assert_world_matches(context, twin.world, &twin.oracle);
    twin_free(&twin);
    ndlife_context_free(context);
}

#define IN_BOTH_SHAPES(test)                                                                                           \
    {#test " (cpu)", test, NULL, NULL, "cpu"}, {                                                                       \
#test " (gpu)", test, NULL, NULL, "gpu"                                                                        \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_SHAPES(live_arrays_span_many_buffers),
        IN_BOTH_SHAPES(overfull_ranges_are_split),
        IN_BOTH_SHAPES(keys_may_fill_their_width),
        IN_BOTH_SHAPES(offsets_beyond_a_buffer_are_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
