/* An MPI job whose program is a test: it compares the library's queries on a shared-out world with the oracle. */
#include "apps/mpi/job.h"
#include "apps/mpi/slab.h"
#include "support/twin.h"

static ndlife_context *shared_context;

static void assert_every_rank_has_cells(unsigned axis) {
    const struct session *session = shared_context->proxy_data;
    assert_int_equal(session->slabs->layout->axis, axis);
    for (unsigned rank = 0; rank < session->comm.ranks; rank++) assert_true(session->slabs->populations[rank] > 0);
}

/* A world that is long on one axis is cut across it. The cells that come later arrive at the edges as they then are. */
static void boxes_match_across_each_axis(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t size[3] = {4, 4, 4};
        size[axis] = 300;
        struct twin twin = twin_new(shared_context, 3, "B5/S45");
        for (unsigned batch = 0; batch < 2; batch++) {
            int64_t cells[300 * 4 * 4 * 3], *next = cells;
            for (uint64_t i = 0; i < size[0] * size[1] * size[2]; i++) {
                if (random_next(&seed) % 3) continue;
                *next++ = (int64_t)(i % size[0]) - 7;
                *next++ = (int64_t)(i / size[0] % size[1]) - 7;
                *next++ = (int64_t)(i / size[0] / size[1]) - 7;
            }
            twin_add(&twin, cells, (size_t)(next - cells) / 3);
            assert_box_matches(&twin, whole_lattice.min, whole_lattice.max, &seed);
            assert_every_rank_has_cells(axis);
        }
        twin_step(&twin, 1);
        assert_box_matches(&twin, (int64_t[]){-6, -6, -6}, (int64_t[]){250, 250, 250}, &seed);
        assert_box_matches(&twin, (int64_t[]){-6, -6, -6}, (int64_t[]){-5, -5, -5}, &seed);
        twin_free(&twin);
    }
}

static void a_grid_of_many_messages_is_summed(void **state) {
    (void)state;
    enum { SIDE = 300, BINS = SIDE * SIDE };
    uint64_t seed = 2, *counts = test_calloc(BINS, sizeof *counts);
    struct twin twin = twin_new(shared_context, 2, "B3/S23");
    twin_scatter(&twin, &seed, 20000, SIDE, NULL);
    assert_ok(shared_context, ndlife_world_density(twin.world, (int64_t[]){0, 0}, (int64_t[]){SIDE - 1, SIDE - 1},
                                                   (uint64_t[]){1, 1}, counts, BINS));
    assert_every_rank_has_cells(1);
    for (size_t i = 0; i < twin.oracle.count; i++)
        counts[twin.oracle.cells[2 * i] + SIDE * twin.oracle.cells[2 * i + 1]]--;
    for (size_t bin = 0; bin < BINS; bin++) assert_int_equal(counts[bin], 0);
    assert_world_matches(shared_context, twin.world, &twin.oracle);
    test_free(counts);
    twin_free(&twin);
}

static int test_program(ndlife_context *context, int argc, char **argv) {
    (void)argc, (void)argv;
    const struct CMUnitTest tests[] = {cmocka_unit_test(boxes_match_across_each_axis),
                                       cmocka_unit_test(a_grid_of_many_messages_is_summed)};
    shared_context = context;
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv) {
    return job_run(test_program, context_for("cpu-tile", NULL), argc, argv);
}
