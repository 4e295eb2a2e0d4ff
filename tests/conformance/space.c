/* Coordinates: far apart, on the edge of int64, and in keys of changing width. */
#include "conformance/suite.h"
#include "engines/keys/key_set.h"

void far_apart_clusters(void **state) {
    static const struct {
        unsigned dims, clusters, cells, side, generations;
        const char *rule;
    } plans[] = {{1, 30, 4, 8, 9, "B1/S1"},   {2, 30, 30, 8, 9, "B3/S23"}, {3, 20, 12, 4, 3, "B3/S23"},
                 {4, 20, 5, 2, 2, "B4/S234"}, {6, 12, 4, 2, 1, "B4/S3"},   {12, 60, 3, 2, 1, "B1/S0V"}};
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct twin twin;
        if (!start_twin(state, plans[i].dims, plans[i].rule, &twin)) continue;
        for (unsigned cluster = 0; cluster < plans[i].clusters; cluster++) {
            int64_t corner[ORACLE_MAX_DIMS];
            for (size_t axis = 0; axis < COUNT_OF(corner); axis++)
                corner[axis] = (int64_t)random_next(&seed) / (INT64_C(1) << (cluster % 4 * 19));
            twin_scatter(&twin, &seed, plans[i].cells, plans[i].side, corner);
        }
        twin_step(&twin, plans[i].generations);
        assert_int_not_equal(twin.oracle.count, 0);
        twin_free(&twin);
    }
}

/* A third glider, 2^62 away, makes the gaps shrink. The other two must meet neither early nor late. */
void gliders_cross_a_shrunken_gap(void **state) {
    struct twin twin = twin_new(context_of(state), 2, "B3/S23");
    add_glider(&twin, -50, -50, 1);
    add_glider(&twin, 51, 50, -1);
    add_glider(&twin, INT64_C(1) << 62, -(INT64_C(1) << 62), 1);
    for (unsigned lap = 0; lap < 8; lap++) twin_step(&twin, 31);
    assert_int_not_equal(twin.oracle.count, 15);
    twin_free(&twin);
}

/* If the lattice wrapped, the four blocks would touch. */
void still_lifes_on_the_edges(void **state) {
    static const int64_t edges[] = {INT64_MIN, INT64_MIN + 1, INT64_MAX - 1, INT64_MAX};
    struct twin twin = twin_new(context_of(state), 2, "B3/S23");
    for (size_t i = 0; i < 16; i++) twin_add(&twin, (int64_t[]){edges[i % 4], edges[i / 4]}, 1);
    add_glider(&twin, 0, 0, 1);
    twin_step(&twin, 10);
    assert_int_equal(twin.oracle.count, 16 + 5);
    twin_free(&twin);
}

void glider_stops_at_the_edge(void **state) {
    static const struct {
        int64_t x, y;
        int heading;
    } starts[] = {
        {INT64_MAX - 7, 0, 1}, {0, INT64_MAX - 7, 1}, {INT64_MIN + 7, 0, -1}, {INT64_MIN + 7, INT64_MIN + 7, -1}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct twin twin = twin_new(context_of(state), 2, "B3/S23");
        add_glider(&twin, starts[i].x, starts[i].y, starts[i].heading);
        assert_fails(twin.context, ndlife_world_step(twin.world, 100), NDLIFE_OUT_OF_RANGE, "last finished generation");
        twin_catch_up(&twin, 0);
        assert_false(oracle_step(&twin.oracle));
        twin_free(&twin);
    }
}

/* The narrowest key that the cell engines could use now. It shows that a case still tests what it was written for. */
static size_t key_bytes_of(const struct twin *twin) {
    struct rule rule = {.dims = twin->oracle.dims, .neighbourhood = MOORE, .range = 1};
    struct key_set set = key_set_empty(twin->context, &rule);
    assert_ok(twin->context, strip_log_add_cells(&set.added, twin->oracle.cells, twin->oracle.count));
    assert_ok(twin->context, key_set_pack(&set, 1));
    size_t bytes = set.key_bytes;
    key_set_free(&set);
    return bytes;
}

static void add_diagonal(struct twin *twin, int64_t first, int64_t stride, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int64_t cell[ORACLE_MAX_DIMS];
        for (size_t axis = 0; axis < COUNT_OF(cell); axis++) cell[axis] = first + i * stride;
        twin_add(twin, cell, 1);
    }
}

void keys_widen_in_mid_run(void **state) {
    static const struct {
        unsigned dims, cells;
        const char *rule;
        size_t bytes_before, bytes_after;
    } plans[] = {{4, 85, "B1/S", 4, 8}, {12, 1, "B1/S0V", 4, 8}, {12, 10, "B1/S0V", 8, 16}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct twin twin;
        if (!start_twin(state, plans[i].dims, plans[i].rule, &twin)) continue;
        add_diagonal(&twin, -9, 3, plans[i].cells);
        assert_int_equal(key_bytes_of(&twin), plans[i].bytes_before);
        for (unsigned generation = 0; generation < 2 + plans[i].dims / 12; generation++) twin_step(&twin, 1);
        assert_int_equal(key_bytes_of(&twin), plans[i].bytes_after);
        twin_free(&twin);
    }
}

/* Dust needs wide keys and dies at once, and the glider outlasts any margin. */
void keys_narrow_in_mid_run(void **state) {
    struct twin twin;
    if (!start_twin(state, 6, "B48/S47,63", &twin)) return;
    add_glider(&twin, 0, 0, 1);
    add_diagonal(&twin, -1000, -1000, 400);
    assert_int_equal(key_bytes_of(&twin), 16);
    twin_step(&twin, 48);
    assert_int_equal(twin.oracle.count, 80);
    assert_int_equal(key_bytes_of(&twin), 4);
    twin_free(&twin);
}

void windows(void **state) {
    static const int64_t boxes[][2][3] = {
        {{2, 3, 4}, {9, 8, 7}},
        {{INT64_MIN, INT64_MIN, 5}, {INT64_MAX, INT64_MAX, 5}},
        {{-1, INT64_MIN, INT64_MIN}, {-1, INT64_MAX, INT64_MAX}},
        {{INT64_MIN, INT64_MIN, 1000}, {INT64_MAX, INT64_MAX, INT64_MAX}},
        {{100, 100, 100}, {200, 200, 200}},
    };
    uint64_t seed = 6;
    struct twin twin = twin_new(context_of(state), 3, "B3/S23");
    twin_scatter(&twin, &seed, 300, 12, NULL);
    twin_scatter(&twin, &seed, 20, 4, (int64_t[]){-(INT64_C(1) << 40), 0, INT64_C(1) << 50});
    twin_step(&twin, 2);
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        struct oracle part = {.dims = 3, .rule = twin.oracle.rule};
        oracle_add(&part, twin.oracle.cells, twin.oracle.count);
        oracle_keep(&part, boxes[i][0], boxes[i][1], true);
        assert_int_equal(part.count == 0, i + 1 == COUNT_OF(boxes));
        ndlife_cursor *cursor = NULL;
        assert_ok(twin.context, ndlife_world_read(twin.world, boxes[i][0], boxes[i][1], &cursor));
        assert_cursor_matches(twin.context, cursor, &part);
        oracle_free(&part);
    }
    twin_step(&twin, 1);
    twin_free(&twin);
}
