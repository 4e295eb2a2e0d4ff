/* What travels between the host and a device that has its own memory, as POCL stands for in the GPU shape. */
#include "base/context.h"
#include "support/twin.h"

struct traffic {
    uint64_t up, down;
};

/* Since the latest call. */
static struct traffic traffic_of(const ndlife_context *context, struct traffic *total) {
    struct traffic before = *total;
    ndlife_transferred_bytes(context, &total->up, &total->down);
    return (struct traffic){total->up - before.up, total->down - before.down};
}

static void only_answers_and_boxes_travel(void **state) {
    enum { SIDE = 2400, CELL_BYTES = SIDE * SIDE / 8 }; /* as bits */
    ndlife_context *context = context_for(*state, "gpu");
    struct traffic total = {0};
    ndlife_world *world;
    uint64_t count, digest, bins[4], left;
    int64_t min[2], max[2];
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){SIDE, SIDE}, 2, 0.3, 1, 1, 0, NULL, NULL));
    assert_ok(context, ndlife_world_step(world, 1));
    assert_ok(context, ndlife_world_digest(world, &digest));
    assert_ok(context, ndlife_world_bounds(world, min, max));
    assert_ok(context, ndlife_world_count(world, (int64_t[]){0, 0}, (int64_t[]){999, 999}, &count));
    assert_ok(context,
              ndlife_world_density(world, (int64_t[]){0, 0}, (int64_t[]){999, 999}, (uint64_t[]){500, 500}, bins, 4));
    assert_int_equal(bins[0] + bins[1] + bins[2] + bins[3], count);
    struct traffic made = traffic_of(context, &total);
    assert_in_range(made.up + made.down, 1, CELL_BYTES / 8);

    ndlife_cursor *cursor;
    int64_t cells[2 * 100];
    size_t read;
    assert_ok(context, ndlife_world_read(world, (int64_t[]){100, 100}, (int64_t[]){109, 109}, &cursor));
    assert_ok(context, ndlife_cursor_next(cursor, cells, 100, &read));
    ndlife_cursor_free(cursor);
    assert_in_range(read, 10, 90);
    assert_in_range(traffic_of(context, &total).down, 1, CELL_BYTES / 100);

    /* The read has evicted nothing. */
    assert_ok(context, ndlife_world_step(world, 1));
    assert_ok(context, ndlife_world_population(world, &left));
    assert_in_range(traffic_of(context, &total).up, 0, CELL_BYTES / 100);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void a_density_grid_is_checked(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    ndlife_world *world;
    uint64_t counts[6], sides[] = {2, 0};
    const int64_t min[] = {0, 0}, max[] = {6, 9};
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
    assert_ok(context, ndlife_world_density(world, min, max, sides, counts, 4));
    assert_fails(context, ndlife_world_density(world, min, max, sides, counts, 6), NDLIFE_BAD_INPUT,
                 "has 4 bins, not 6");
    assert_fails(context, ndlife_world_density(world, min, max, sides, counts, 3), NDLIFE_BAD_INPUT, "more bins");
    assert_fails(context, ndlife_world_density(world, NULL, NULL, (uint64_t[]){1, 1}, counts, 6), NDLIFE_BAD_INPUT,
                 "more bins");
    assert_fails(context, ndlife_world_density(world, max, min, sides, counts, 4), NDLIFE_BAD_INPUT, "is empty");
    ndlife_world_free(world);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        {"only_answers_and_boxes_travel (cl-tile)", only_answers_and_boxes_travel, NULL, NULL, "cl-tile"},
        {"only_answers_and_boxes_travel (cl-sort)", only_answers_and_boxes_travel, NULL, NULL, "cl-sort"},
        cmocka_unit_test(a_density_grid_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
