/* The paths of cl-sort that only huge worlds take, reached by lowering the limits. The conformance suite has the rest.
 */
#include "base/memory.h"
#include "opencl/device.h"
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

static bool count_down(void *left) {
    return --*(unsigned *)left == 0;
}

/* Each of the passes that emit, sort and count the votes must ask about cancellation once every `pace_bytes`, however
 * large the neighbourhood, and a stop at any of those points must leave the world whole. */
static void long_batches_can_be_cancelled(void **state) {
    enum { CELLS = 12, VOTES = CELLS * 81 * 81, PASSES = 4, PACE_VOTES = 1 << 14 };
    ndlife_context *context = context_for("cl-sort", *state);
    struct device *device;
    assert_ok(context, device_open(context, &device));
    device->pace_bytes = PACE_VOTES * sizeof(uint64_t);
    unsigned stops = 0;
    for (ndlife_status status = NDLIFE_CANCELLED; status; stops++) {
        ndlife_world *world;
        uint64_t population;
        assert_ok(context, ndlife_world_new(context, 2, "R40,C0,M0,S0..0,B1..1,NM", &world));
        for (int64_t i = 0; i < CELLS; i++) assert_ok(context, ndlife_world_add(world, (int64_t[]){i * 100, i}, 1));
        assert_ok(context, ndlife_world_prepare(world, 1));
        unsigned left = stops + 1;
        ndlife_set_cancel(context, count_down, &left);
        status = ndlife_world_step(world, 1);
        ndlife_set_cancel(context, NULL, NULL);
        assert_true(status == NDLIFE_OK || status == NDLIFE_CANCELLED);
        assert_ok(context, ndlife_world_step(world, 1 - ndlife_world_generation(world)));
        assert_ok(context, ndlife_world_population(world, &population));
        assert_int_equal(population, VOTES);
        ndlife_world_free(world);
    }
    assert_true(stops > PASSES * VOTES / PACE_VOTES);
    ndlife_context_free(context);
}

#define IN_BOTH_SHAPES(test)                                                                                           \
    {#test " (cpu)", test, NULL, NULL, "cpu"}, {                                                                       \
#test " (gpu)", test, NULL, NULL, "gpu"                                                                        \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_SHAPES(live_arrays_span_many_buffers),        IN_BOTH_SHAPES(overfull_ranges_are_split),
        IN_BOTH_SHAPES(long_batches_can_be_cancelled),        IN_BOTH_SHAPES(keys_may_fill_their_width),
        IN_BOTH_SHAPES(offsets_beyond_a_buffer_are_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
