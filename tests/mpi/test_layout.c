/* The planning of slabs, which needs no MPI. */
#include "apps/mpi/layout.h"
#include "support/scratch.h"

enum { SAMPLES = 4096 };

static struct sample samples[SAMPLES];

static void fill_block(const uint64_t *sides, unsigned dims, int64_t corner) {
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i].weight = 1000;
        for (unsigned axis = 0; axis < dims; axis++)
            samples[i].cell[axis] = corner + (int64_t)(i * (1 + 1234 * axis) % SAMPLES * sides[axis] / SAMPLES);
    }
}

static struct layout *planned(ndlife_context *context, const struct layout *present, unsigned dims, unsigned ranks,
                              bool should_move) {
    struct layout *plan = test_malloc(layout_bytes(ranks));
    bool moves;
    layout_init(plan, dims, 1, ranks);
    assert_ok(context, layout_plan(context, present, samples, SAMPLES, plan, &moves));
    assert_int_equal(moves, should_move);
    return plan;
}

/* Also checks that each sample lies in its owner's slab and in no other. */
static size_t fullest_slab(const struct layout *layout) {
    size_t most = 0;
    for (unsigned rank = 0; rank < layout->ranks; rank++) {
        struct box slab = layout_slab(layout, rank, 0);
        size_t count = 0;
        for (size_t i = 0; i < SAMPLES; i++) {
            bool is_inside = box_holds(&slab, layout->dims, samples[i].cell);
            assert_int_equal(is_inside, layout_owner(layout, samples[i].cell) == rank);
            count += is_inside;
        }
        most = MAX(most, count);
    }
    return most;
}

static void the_long_axis_is_cut_evenly(void **state) {
    for (unsigned axis = 0; axis < 3; axis++)
        for (unsigned ranks = 2; ranks <= 64; ranks = ranks * 2 + 1) {
            uint64_t sides[] = {30, 30, 30};
            sides[axis] = 20000;
            fill_block(sides, 3, -7000);
            struct layout *plan = planned(*state, NULL, 3, ranks, true);
            assert_int_equal(plan->axis, axis);
            assert_in_range(fullest_slab(plan), SAMPLES / ranks, SAMPLES / ranks * 11 / 10);
            test_free(plan);
        }
}

static void edges_move_only_when_it_pays(void **state) {
    const uint64_t sides[] = {4096, 4096};
    fill_block(sides, 2, 0);
    struct layout *first = planned(*state, NULL, 2, 2, true);
    assert_int_equal(first->axis, 1);
    assert_int_equal(first->starts[1], 2048);
    assert_int_equal(first->depth, 64);
    fill_block(sides, 2, 20);
    test_free(planned(*state, first, 2, 2, false));
    fill_block(sides, 2, 1024);
    struct layout *second = planned(*state, first, 2, 2, true);
    assert_int_equal(second->starts[1], 3072);
    test_free(first);
    test_free(second);
}

/* As after the first rows of a file, which lie along x. */
static void only_a_small_world_turns_for_a_small_gain(void **state) {
    fill_block((uint64_t[]){8000, 8}, 2, 0);
    struct layout *first = planned(*state, NULL, 2, 4, true);
    assert_int_equal(first->axis, 0);
    fill_block((uint64_t[]){8000, 8000}, 2, 0);
    test_free(planned(*state, first, 2, 4, false));
    for (size_t i = 0; i < SAMPLES; i++) samples[i].weight = 1;
    struct layout *second = planned(*state, first, 2, 4, true);
    assert_int_equal(second->axis, 1);
    test_free(first);
    test_free(second);
}

static void few_layers_leave_ranks_empty(void **state) {
    static const int64_t corners[] = {INT64_MIN, -1, INT64_MAX - 2};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        fill_block((uint64_t[]){3}, 1, corners[i]);
        struct layout *plan = planned(*state, NULL, 1, 7, true);
        assert_in_range(fullest_slab(plan), SAMPLES / 3, SAMPLES * 2 / 5);
        assert_int_equal(plan->depth, 1);
        test_free(plan);
    }
}

static void an_edge_keeps_to_the_middle_of_a_gap(void **state) {
    fill_block((uint64_t[]){100}, 1, INT64_MIN);
    for (size_t i = 0; i < SAMPLES; i += 2) samples[i].cell[0] = ~samples[i].cell[0];
    struct layout *plan = planned(*state, NULL, 1, 2, true);
    assert_int_equal(plan->starts[1], 0);
    assert_true(plan->depth > 8);
    test_free(plan);
}

static void a_strip_ends_at_the_edge_of_its_slab(void **state) {
    (void)state;
    struct layout *layout = test_malloc(layout_bytes(3));
    layout_init(layout, 2, 1, 3);
    layout->starts[1] = -10;
    layout->starts[2] = INT64_MAX;
    const int64_t across[] = {-13, -20, -1}, short_of_it[] = {-74, -20, -1}, last[] = {INT64_MAX - 1, 0, 3};
    assert_int_equal(layout_owned_mask(layout, 0, across), UINT64_MAX);
    layout->axis = 0;
    assert_int_equal(layout_owned_mask(layout, 0, across), 7);
    assert_int_equal(layout_owned_mask(layout, 0, short_of_it), UINT64_MAX);
    assert_int_equal(layout_owned_mask(layout, 1, last), 1);
    assert_int_equal(layout_owned_mask(layout, 2, (int64_t[]){INT64_MAX, 0, 1}), 1);
    test_free(layout);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_long_axis_is_cut_evenly),
                                       scratch_test(edges_move_only_when_it_pays),
                                       scratch_test(only_a_small_world_turns_for_a_small_gain),
                                       scratch_test(few_layers_leave_ranks_empty),
                                       scratch_test(an_edge_keeps_to_the_middle_of_a_gap),
                                       cmocka_unit_test(a_strip_ends_at_the_edge_of_its_slab)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
