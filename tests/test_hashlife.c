/* The hashlife engine on jumps and worlds that are too large for the oracle. The tiles are its reference. */
#include "base/simd.h"
#include "support/twin.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIMS = 4 };

static ndlife_world *soup_on(ndlife_context *context, unsigned dims, const char *rule, uint64_t side) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, dims, rule, &world));
    assert_ok(context,
              ndlife_world_add_soup(world, (uint64_t[]){side, side, side, side}, dims, 0.3, 5, 1, 0, NULL, NULL));
    return world;
}

static uint64_t digest_of(ndlife_world *world) {
    uint64_t digest;
    assert_ok(world->context, ndlife_world_digest(world, &digest));
    return digest;
}

/* Steps the same soup on tiles, to the world's generation. */
static void assert_matches_tiles(ndlife_world *world, uint64_t side) {
    ndlife_context *context = context_for("cpu-tile", NULL);
    ndlife_world *tiles = soup_on(context, ndlife_world_dims(world), ndlife_world_rule(world), side);
    assert_ok(context, ndlife_world_step(tiles, ndlife_world_generation(world)));
    assert_int_not_equal(digest_of(tiles), 0);
    assert_int_equal(digest_of(world), digest_of(tiles));
    ndlife_world_free(tiles);
    ndlife_context_free(context);
}

static void every_kernel_matches_the_tiles(void **state) {
    (void)state;
    static const struct {
        unsigned dims;
        const char *rule;
    } rules[] = {{2, "B3/S23"},   {2, "B36/S23"},    {2, "B3/S23/5"},     {2, "B2-a/S12"},    {2, "B2ce3/S1e23/3"},
                 {2, "B2/S34H"},  {2, "B2/S013V"},   {2, "B34/S234/200"}, {3, "B3/S23"},      {3, "B4/S45"},
                 {3, "B4/S4/5"},  {3, "B5-7/S6-12"}, {3, "B5-9/S9-26"},   {3, "B2/S1V"},      {3, "3D2,3/2C"},
                 {3, "3D3,4/3E"}, {3, "3D3,4/3H"},   {4, "B4/S2,3"},      {4, "B9-12/S8-30"}, {4, "B5/S4-70/4"}};
    static const char *const levels[] = {"baseline", "avx2", "avx512"};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        setenv("NDLIFE_SIMD", levels[level], 1);
        ndlife_context *context = context_for("hashlife", NULL);
        enum simd_level chosen;
        for (size_t i = 0; i < COUNT_OF(rules) && !simd_level(context, &chosen); i++) {
            unsigned dims = rules[i].dims, side = 160 >> dims;
            ndlife_world *world = soup_on(context, dims, rules[i].rule, side);
            assert_ok(context, ndlife_world_step(world, 3));
            assert_ok(context, ndlife_world_step(world, dims == 2 ? 117 : dims == 3 ? 21 : 6));
            assert_matches_tiles(world, side);
            ndlife_world_free(world);
        }
        ndlife_context_free(context);
    }
    unsetenv("NDLIFE_SIMD");
}

static void threads_and_collections_change_nothing(void **state) {
    (void)state;
    for (unsigned threads = 1; threads <= 5; threads += 4) {
        ndlife_context *context = context_for("hashlife", NULL);
        assert_ok(context, ndlife_set_threads(context, threads));
        assert_ok(context, ndlife_set_memory(context, 2 << 20));
        ndlife_world *world = soup_on(context, 2, "B3/S23", 400);
        assert_ok(context, ndlife_world_step(world, 3001));
        assert_matches_tiles(world, 400);
        assert_in_range(ndlife_take_peak_memory(context), 1 << 20, 2 << 20);
        ndlife_world_free(world);
        ndlife_context_free(context);
    }
}

static void running_out_of_memory_leaves_the_world_whole(void **state) {
    (void)state;
    ndlife_context *context = context_for("hashlife", NULL);
    assert_ok(context, ndlife_set_memory(context, 1 << 20));
    ndlife_world *world = soup_on(context, 3, "B3/S23", 12);
    assert_fails(context, ndlife_world_step(world, 1000), NDLIFE_OUT_OF_MEMORY, "last finished generation");
    assert_int_not_equal(ndlife_world_generation(world), 0);
    assert_matches_tiles(world, 12);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void a_hopeless_step_ends_with_an_error(void **state) {
    (void)state;
    ndlife_context *context = context_for("hashlife", NULL);
    assert_ok(context, ndlife_set_memory(context, 100 << 10));
    ndlife_world *world;
    assert_ok(context, ndlife_world_load(context, SOURCE_DIR "/data/gosper-gun.rle", NULL, 2, NULL, &world));
    assert_fails(context, ndlife_world_step(world, UINT64_C(1) << 62), NDLIFE_OUT_OF_MEMORY, "outgrown");
    assert_int_not_equal(digest_of(world), 0);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

/* With more threads than a jump uses, the caller's often gets no part of it. */
static void many_threads_keep_the_deadline(void **state) {
    (void)state;
    ndlife_context *context = context_for("hashlife", NULL);
    assert_ok(context, ndlife_set_threads(context, 24));
    ndlife_world *world = soup_on(context, 3, "B3/S23", 12);
    assert_ok(context, ndlife_world_prepare(world, 1));
    bool is_done;
    for (unsigned turn = 0; turn < 20; turn++) {
        assert_ok(context, world->engine->type->tree->jump(world->engine, 1 << 20, 0.005, &is_done));
        assert_false(is_done);
    }
    assert_matches_tiles(world, 12);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static bool runs_out(void *calls_left) {
    return --*(int *)calls_left < 0;
}

static void a_jump_can_be_cancelled_or_put_off(void **state) {
    (void)state;
    ndlife_context *context = context_for("hashlife", NULL);
    ndlife_world *world = soup_on(context, 2, "B3/S23", 300);
    assert_ok(context, ndlife_world_prepare(world, 1));
    const struct tree_operations *tree = world->engine->type->tree;
    bool is_done;
    ndlife_set_cancel(context, runs_out, &(int){2});
    assert_fails(context, tree->jump(world->engine, 1000, INFINITY, &is_done), NDLIFE_CANCELLED, "");
    ndlife_set_cancel(context, NULL, NULL);
    assert_ok(context, tree->jump(world->engine, 1000, 0, &is_done));
    assert_false(is_done);
    assert_matches_tiles(world, 300);
    assert_ok(context, ndlife_world_step(world, 1000));
    assert_matches_tiles(world, 300);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void gliders_go_far(void **state) {
    (void)state;
    static const struct {
        const char *path, *rule;
        unsigned dims, moving_axes;
    } gliders[] = {{SOURCE_DIR "/data/glider.txt", "B3/S23", 2, 2},
                   {SOURCE_DIR "/data/bays-glider.txt", "B5/S45", 3, 2},
                   {SOURCE_DIR "/data/glider-4d.txt", "B12/S11,15", 4, 2}};
    const uint64_t generations = UINT64_C(0xfedcba9876543210);
    ndlife_context *context = context_for("hashlife", NULL);
    for (size_t i = 0; i < COUNT_OF(gliders); i++) {
        ndlife_world *world;
        int64_t start[MOST_DIMS], end[MOST_DIMS], max[MOST_DIMS];
        uint64_t before, after, travelled = 0;
        assert_ok(context, ndlife_world_load(context, gliders[i].path, NULL, gliders[i].dims, gliders[i].rule, &world));
        assert_ok(context, ndlife_world_bounds(world, start, max));
        assert_ok(context, ndlife_world_population(world, &before));
        assert_ok(context, ndlife_world_step(world, generations));
        assert_ok(context, ndlife_world_bounds(world, end, max));
        assert_ok(context, ndlife_world_population(world, &after));
        for (unsigned axis = 0; axis < gliders[i].dims; axis++) travelled += (uint64_t)llabs(end[axis] - start[axis]);
        assert_int_equal(after, before);
        assert_int_equal(travelled, generations / 4 * gliders[i].moving_axes);
        ndlife_world_free(world);
    }
    ndlife_context_free(context);
}

/* One cell grows into a solid cube of side 2g + 1, so every answer is known. */
static void huge_worlds_answer_from_the_tree(void **state) {
    (void)state;
    const int64_t reach = INT64_C(1) << 40;
    ndlife_context *context = context_for("hashlife", NULL);
    ndlife_world *world, *copy;
    assert_ok(context, ndlife_world_new(context, 3, "B1-26/S0-26", &world));
    assert_ok(context, ndlife_world_add(world, (int64_t[3]){0}, 1));
    assert_ok(context, ndlife_world_step(world, (uint64_t)reach));
    assert_ok(context, ndlife_world_copy(world, &copy));
    ndlife_world_free(world);

    const char *text;
    uint64_t count, bins[3 * 2];
    assert_ok(context, ndlife_world_population_text(copy, &text));
    assert_string_equal(text, "10633823966293834093065838629408997377");
    assert_fails(context, ndlife_world_digest(copy, &count), NDLIFE_OUT_OF_RANGE, "2^32");
    const int64_t min[] = {reach - 999999, -7, -123456}, max[] = {INT64_MAX, 2000002, 376543};
    assert_ok(context, ndlife_world_count(copy, min, max, &count));
    assert_int_equal(count, UINT64_C(1000000) * 2000010 * 500000);
    assert_ok(context, ndlife_world_density(copy, min, (int64_t[]){reach + 5, max[1], max[2]},
                                            (uint64_t[]){400001, 1000005, 0}, bins, COUNT_OF(bins)));
    for (size_t i = 0; i < COUNT_OF(bins); i++)
        assert_int_equal(bins[i], UINT64_C(1000005) * 500000 * (i % 3 < 2 ? 400001 : 199998));

    int64_t low[3], high[3], cells[2 * 3];
    assert_ok(context, ndlife_world_clear(copy, NULL, (int64_t[]){INT64_MAX, 12344, INT64_MAX}));
    assert_ok(context, ndlife_world_bounds(copy, low, high));
    assert_memory_equal(low, ((int64_t[]){-reach, 12345, -reach}), sizeof low);
    assert_memory_equal(high, ((int64_t[]){reach, reach, reach}), sizeof high);
    ndlife_cursor *cursor;
    size_t taken;
    assert_ok(context,
              ndlife_world_read(copy, (int64_t[]){5, 0, INT64_MIN}, (int64_t[]){5, 12345, INT64_MAX}, &cursor));
    assert_ok(context, ndlife_cursor_next(cursor, cells, 2, &taken));
    assert_int_equal(taken, 2);
    assert_memory_equal(cells, ((int64_t[]){5, 12345, -reach, 5, 12345, 1 - reach}), sizeof cells);
    ndlife_cursor_free(cursor);
    ndlife_world_free(copy);
    ndlife_context_free(context);
}

/* The cells of a solid square that lie in a bin, on one axis. */
static uint64_t overlap(int64_t first, uint64_t side, int64_t max, int64_t reach) {
    int64_t low = MAX(first, -reach), high = MIN(MIN(first + (int64_t)side - 1, max), reach);
    return low <= high ? (uint64_t)(high - low + 1) : 0;
}

/* Full bins hold over 2^32 cells. The second grid cuts every cube in a new way, more often than can be remembered. */
static void huge_worlds_fill_many_bins(void **state) {
    (void)state;
    enum { ACROSS = 96 };
    const int64_t reach = (INT64_C(40) << 30) + 12345, min[] = {-(INT64_C(42) << 30), 77 - (INT64_C(1) << 35)};
    ndlife_context *context = context_for("hashlife", NULL);
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, "B1-8/S0-8", &world));
    assert_ok(context, ndlife_world_add(world, (int64_t[2]){0}, 1));
    assert_ok(context, ndlife_world_step(world, (uint64_t)reach));
    for (unsigned trial = 0; trial < 2; trial++) {
        static uint64_t bins[ACROSS][ACROSS];
        int64_t side = trial ? 600000007 : 1 << 30, max[] = {min[0] + ACROSS * side - 9, min[1] + ACROSS * side - 1};
        uint64_t sides[] = {(uint64_t)side, (uint64_t)side};
        assert_ok(context, ndlife_world_density(world, min, max, sides, *bins, sizeof bins / sizeof **bins));
        for (int64_t y = 0; y < ACROSS; y++)
            for (int64_t x = 0; x < ACROSS; x++)
                assert_int_equal(bins[y][x], overlap(min[0] + x * side, *sides, max[0], reach) *
                                                 overlap(min[1] + y * side, *sides, max[1], reach));
    }
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void growth_stops_at_the_edge(void **state) {
    (void)state;
    ndlife_context *context = context_for("hashlife", NULL);
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, "B1-8/S0-8", &world));
    assert_ok(context, ndlife_world_add(world, (int64_t[]){1000, 0}, 1));
    assert_fails(context, ndlife_world_step(world, UINT64_MAX), NDLIFE_OUT_OF_RANGE, "int64");
    assert_int_equal(ndlife_world_generation(world), INT64_MAX - 1000);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

enum { MOST_NODES = 1 << 14, MOST_LEAF_CELLS = 256 };
struct node_list {
    size_t count, taken, leaf_cells;
    struct tree_node nodes[MOST_NODES];
    uint8_t states[MOST_NODES][MOST_LEAF_CELLS];
};

static ndlife_status put_node(void *user, const struct tree_node *node) {
    struct node_list *list = user;
    assert_true(list->count < MOST_NODES);
    list->nodes[list->count] = *node;
    if (node->states)
        list->nodes[list->count].states = memcpy(list->states[list->count], node->states, list->leaf_cells);
    list->count++;
    return NDLIFE_OK;
}

static ndlife_status take_node(void *user, struct tree_node *node) {
    struct node_list *list = user;
    *node = list->taken < list->count ? list->nodes[list->taken++] : (struct tree_node){0};
    return NDLIFE_OK;
}

/* Returns the flaw, or null and the digest. */
static const char *load_beside(ndlife_world *world, struct node_list *list, uint64_t *digest) {
    struct engine *engine;
    const char *flaw = NULL;
    list->taken = 0;
    assert_ok(world->context, engine_new(world->engine->type, world->context, &world->rule, &engine));
    ndlife_status status = engine->type->tree->load(engine, take_node, list, &flaw);
    assert_int_equal(status, flaw ? NDLIFE_BAD_INPUT : NDLIFE_OK);
    assert_ok(world->context, engine->type->digest(engine, &whole_lattice, digest));
    engine_free(engine);
    return flaw;
}

static void trees_are_exchanged_with_any_leaves(void **state) {
    (void)state;
    static struct node_list list;
    ndlife_context *context = context_for("hashlife", NULL);
    for (unsigned dims = 2; dims <= MOST_DIMS; dims++) {
        ndlife_world *world = soup_on(context, dims, "B3/S23/6", 96 >> dims);
        assert_ok(context, ndlife_world_step(world, 3));
        uint64_t digest, last = (1U << dims) - 1;
        for (unsigned level = 1; level <= tree_most_leaf_level(dims); level++) {
            list.count = 0;
            list.leaf_cells = (size_t)1 << level * dims;
            assert_ok(context, world->engine->type->tree->save(world->engine, level, put_node, &list));
            assert_null(load_beside(world, &list, &digest));
            assert_int_equal(digest, digest_of(world));
        }
        /* One cell, at the highest corner of an ever larger root. */
        uint8_t states[1 << MOST_DIMS] = {0};
        states[last] = 4;
        list.nodes[0] = (struct tree_node){.level = 1, .states = states};
        for (list.count = 1; list.count < 64; list.count++) {
            int64_t cell[MOST_DIMS];
            for (unsigned axis = 0; axis < dims; axis++)
                cell[axis] = (INT64_C(1) << (list.count - 1)) - 1 + tree_centre(dims, axis);
            assert_null(load_beside(world, &list, &digest));
            assert_int_equal(digest, cell_hash(dims, cell, 4));
            list.nodes[list.count] = (struct tree_node){.level = (unsigned)list.count + 1};
            list.nodes[list.count].children[last] = list.count;
        }
        list.nodes[list.count++] = (struct tree_node){.level = 65, .children = {64}};
        list.nodes[63].children[0] = 63;
        assert_non_null(strstr(load_beside(world, &list, &digest), "int64"));
        list.nodes[5].children[0] = 6;
        assert_non_null(strstr(load_beside(world, &list, &digest), "before its child"));
        list.nodes[5].children[0] = 1;
        assert_non_null(strstr(load_beside(world, &list, &digest), "wrong level"));
        states[0] = 6;
        assert_non_null(strstr(load_beside(world, &list, &digest), "state"));
        ndlife_world_free(world);
    }
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_matches_the_tiles),
        cmocka_unit_test(threads_and_collections_change_nothing),
        cmocka_unit_test(running_out_of_memory_leaves_the_world_whole),
        cmocka_unit_test(a_hopeless_step_ends_with_an_error),
        cmocka_unit_test(many_threads_keep_the_deadline),
        cmocka_unit_test(a_jump_can_be_cancelled_or_put_off),
        cmocka_unit_test(gliders_go_far),
        cmocka_unit_test(huge_worlds_answer_from_the_tree),
        cmocka_unit_test(huge_worlds_fill_many_bins),
        cmocka_unit_test(growth_stops_at_the_edge),
        cmocka_unit_test(trees_are_exchanged_with_any_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
