#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_set.h"
#include "engines/keys/key_sort.h"
#include "support/twin.h"

#include <stdlib.h>

struct fixture {
    ndlife_context *context;
    struct rule rule;
    struct key_set set;
    struct oracle oracle;
};

static int set_up(void **state) {
    struct fixture *fixture = test_calloc(1, sizeof *fixture);
    fixture->context = ndlife_context_new();
    fixture->set = key_set_empty(fixture->context, &fixture->rule);
    *state = fixture;
    return !fixture->context;
}

static struct fixture *restart(void **state, unsigned dims, enum neighbourhood neighbourhood, unsigned range) {
    struct fixture *fixture = *state;
    fixture->rule = (struct rule){.dims = dims, .neighbourhood = neighbourhood, .range = range};
    key_set_free(&fixture->set);
    oracle_free(&fixture->oracle);
    fixture->oracle = (struct oracle){.dims = dims, .rule = "key set"};
    return fixture;
}

static int tear_down(void **state) {
    struct fixture *fixture = restart(state, 1, MOORE, 1);
    bool has_leaked = fixture->context->memory_used != 0;
    ndlife_context_free(fixture->context);
    test_free(fixture);
    return has_leaked;
}

static void add(struct fixture *fixture, const int64_t *cells, size_t count) {
    assert_ok(fixture->context, strip_log_add_cells(&fixture->set.added, cells, count));
    oracle_add(&fixture->oracle, cells, count);
}

/* Coordinates are below 2^bits in size, of either sign. */
static void add_random(struct fixture *fixture, uint64_t seed, size_t count, unsigned bits) {
    size_t numbers = count * fixture->rule.dims;
    int64_t *cells = test_calloc(numbers, sizeof *cells);
    for (size_t i = 0; i < numbers; i++) cells[i] = (int64_t)random_next(&seed) >> (63 - bits);
    add(fixture, cells, count);
    test_free(cells);
}

static void pack_and_compare(struct fixture *fixture, uint64_t horizon) {
    const struct key_set *set = &fixture->set;
    assert_ok(fixture->context, key_set_pack(&fixture->set, horizon));
    assert_int_not_equal(set->generations_left, 0);
    assert_in_range(set->key_bits, 1, 8 * set->key_bytes);
    ndlife_cursor *cursor = NULL;
    assert_ok(fixture->context, key_set_read(set, &whole_lattice, &cursor));
    assert_cursor_matches(fixture->context, cursor, &fixture->oracle);
    uint64_t digest;
    assert_ok(fixture->context, key_set_digest(set, &whole_lattice, &digest));
    assert_int_equal(set->count, fixture->oracle.count);
    assert_int_equal(digest, oracle_digest(&fixture->oracle));
}

static void cells_survive_packing_at_every_width(void **state) {
    static const struct {
        unsigned dims, cells, bits, key_bytes;
    } plans[] = {{1, 500, 7, 4},    {2, 150000, 9, 4}, {1, 9000, 63, 4},
                 {3, 30000, 63, 8}, {7, 3000, 40, 16}, {12, 3000, 63, 24}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct fixture *fixture = restart(state, plans[i].dims, MOORE, 1);
        pack_and_compare(fixture, 1);
        add_random(fixture, 1, 40, 2);
        pack_and_compare(fixture, 1000);
        add_random(fixture, 1, 20, 2); /* repeats of packed cells */
        add_random(fixture, 2, plans[i].cells, plans[i].bits);
        pack_and_compare(fixture, 1);
        assert_int_equal(fixture->set.key_bytes, plans[i].key_bytes);
        add_random(fixture, 3, 100, plans[i].bits);
        pack_and_compare(fixture, UINT64_MAX);
    }
}

static void gaps_shrink_across_all_of_int64(void **state) {
    struct fixture *fixture = restart(state, 2, MOORE, 1);
    add(fixture, (int64_t[]){INT64_MAX, INT64_MIN, INT64_MIN, INT64_MAX, 0, -1}, 3);
    pack_and_compare(fixture, UINT64_MAX);
    assert_int_equal(fixture->set.key_bytes, 4);
}

static void margins_cover_a_horizon_that_costs_nothing(void **state) {
    struct fixture *fixture = restart(state, 2, MOORE, 1);
    add(fixture, (int64_t[]){0, 0, 2048, 2048}, 2);
    pack_and_compare(fixture, 1000);
    assert_int_equal(fixture->set.generations_left, 1000);
    assert_int_equal(fixture->set.key_bits, 24);
}

/* Moves every cell by each offset as often as the margins allow, and checks where it ends up. */
static void assert_offsets_reach(struct fixture *fixture, size_t expected_count) {
    const struct key_set *set = &fixture->set;
    size_t bytes = set->key_bytes, dims = fixture->rule.dims, count = 0;
    void *offsets = NULL, *packed = test_calloc(1, bytes);
    assert_ok(fixture->context, key_set_offsets(set, &offsets, &count));
    assert_int_equal(count, expected_count);
    assert_int_equal(key_mismatch(key_load(offsets, count / 2, bytes), key_of(0), bytes), 0);
    for (size_t cell = 0; cell < set->count; cell++) {
        struct key previous = key_of(0);
        for (size_t i = 0; i < count; i++) {
            struct key key = key_load(set->keys, cell, bytes);
            for (uint64_t step = 0; step < set->generations_left; step++)
                key = key_add(key, key_load(offsets, i, bytes), bytes);
            assert_true(i == 0 || key_less(previous, key, bytes));
            previous = key;
            int64_t moved[ENGINE_MAX_DIMS], longest = 0, total = 0;
            key_store(packed, 0, key, bytes);
            key_layout_unpack(set->layout, packed, 1, moved);
            for (size_t axis = 0; axis < dims; axis++) {
                int64_t distance = llabs(moved[axis] - fixture->oracle.cells[cell * dims + axis]);
                assert_int_equal(distance % (int64_t)MAX(set->generations_left, 1), 0);
                longest = MAX(longest, distance);
                total += distance;
            }
            assert_in_range(fixture->rule.neighbourhood == MOORE ? longest : total, 0,
                            set->generations_left * fixture->rule.range);
        }
    }
    memory_free(fixture->context, offsets);
    test_free(packed);
}

static void offsets_are_the_neighbourhood(void **state) {
    static const struct {
        unsigned dims, range, offsets;
        enum neighbourhood neighbourhood;
    } plans[] = {{1, 1, 3, MOORE},        {2, 3, 49, MOORE},       {5, 1, 243, MOORE},
                 {2, 3, 25, VON_NEUMANN}, {3, 2, 25, VON_NEUMANN}, {12, 1, 25, VON_NEUMANN}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct fixture *fixture = restart(state, plans[i].dims, plans[i].neighbourhood, plans[i].range);
        add_random(fixture, 4, 20, 60);
        add_random(fixture, 5, 20, 7);
        pack_and_compare(fixture, 10);
        assert_offsets_reach(fixture, plans[i].offsets);
    }
}

static void clear_covers_packed_and_added_cells(void **state) {
    struct fixture *fixture = restart(state, 3, MOORE, 1);
    add_random(fixture, 6, 2000, 4);
    pack_and_compare(fixture, 1);
    add_random(fixture, 7, 2000, 5);
    struct box box = box_between(3, (int64_t[]){-10, 0, INT64_MIN}, (int64_t[]){10, 20, 3});
    assert_ok(fixture->context, key_set_keep(&fixture->set, &box, false));
    oracle_keep(&fixture->oracle, box.min, box.max, false);
    pack_and_compare(fixture, 1);
}

static void failed_packing_loses_nothing(void **state) {
    struct fixture *fixture = restart(state, 4, MOORE, 1);
    add_random(fixture, 8, 5000, 4);
    pack_and_compare(fixture, 1);
    add_random(fixture, 9, 300, 63);
    size_t cap = fixture->context->memory_cap, used = fixture->context->memory_used, failures = 0;
    for (fixture->context->memory_cap = used; key_set_pack(&fixture->set, 1); fixture->context->memory_cap += 2048) {
        assert_int_equal(fixture->context->memory_used, used);
        assert_in_range(++failures, 1, 1000);
    }
    assert_in_range(failures, 10, 1000);
    fixture->context->memory_cap = cap;
    pack_and_compare(fixture, 1);
}

static void addition_carries_through_words(void **state) {
    (void)state;
    struct key sum = key_add((struct key){{UINT64_MAX, UINT64_MAX, 4}}, (struct key){{1, UINT64_MAX, 0}}, 24);
    assert_memory_equal(sum.word, ((uint64_t[]){0, UINT64_MAX, 5}), 24);
    assert_int_equal(key_add(key_of(UINT32_MAX), key_of(2), 4).word[0], 1);
}

static void sort_orders_by_bits_in_any_word(void **state) {
    (void)state;
    enum { COUNT = 256, BYTES = 24 };
    for (unsigned shift = 0; shift <= 8 * BYTES - 8; shift++) {
        uint64_t keys[COUNT * BYTES / 8], scratch[COUNT_OF(keys)];
        for (size_t i = 0; i < COUNT; i++)
            key_store(keys, i, key_with_field(key_of(0), shift, i * 77 % COUNT, BYTES), BYTES);
        keys_sort(NULL, keys, scratch, COUNT, BYTES);
        for (size_t i = 0; i < COUNT; i++) assert_int_equal(key_field(key_load(keys, i, BYTES), shift, 8, BYTES), i);
    }
}

/* Large enough to be partitioned: spread evenly, on both sides of a word's boundary, and nearly all in one bucket. */
static void a_long_sort_orders_any_distribution(void **state) {
    enum { DISTINCT = 100000, COUNT = 2 * DISTINCT };
    static const struct {
        size_t bytes;
        unsigned shift;
        uint64_t lowest, outlier;
    } plans[] = {{4, 0, 0, 0}, {8, 0, (UINT64_C(1) << 63) - 500, 0}, {8, 3, 0, UINT64_C(1) << 60}, {24, 55, 7, 0}};
    ndlife_context *context = ((struct fixture *)*state)->context;
    for (size_t p = 0; p < COUNT_OF(plans); p++) {
        size_t bytes = plans[p].bytes, count = COUNT;
        void *keys = test_malloc(COUNT * bytes);
        for (size_t i = 0; i < COUNT; i++) {
            uint64_t rank = i * 7919 % DISTINCT, number = plans[p].lowest + rank;
            if (rank == DISTINCT - 1) number += plans[p].outlier;
            key_store(keys, i, key_with_field(key_of(0), plans[p].shift, number, bytes), bytes);
        }
        assert_ok(context, keys_sort_distinct(context, keys, &count, bytes));
        assert_int_equal(count, DISTINCT);
        for (size_t i = 0; i + 1 < count; i++)
            assert_true(key_less(key_load(keys, i, bytes), key_load(keys, i + 1, bytes), bytes));
        test_free(keys);
    }
}

/* The lone cells die at once, and a block stays. */
static void memory_follows_a_dwindling_world(void **state) {
    enum { LONE_CELLS = 100000 };
    ndlife_context *context = context_for(*state, NULL);
    size_t used[2];
    for (int is_crowded = 0; is_crowded < 2; is_crowded++) {
        ndlife_world *world;
        uint64_t population;
        assert_ok(context, ndlife_world_new(context, 2, "B3/S23", &world));
        assert_ok(context, ndlife_world_add(world, (int64_t[]){-9, -9, -8, -9, -9, -8, -8, -8}, 4));
        if (is_crowded)
            assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){1, 1}, 2, 1, 1, LONE_CELLS, UINT64_C(1) << 40,
                                                     NULL, NULL));
        assert_ok(context, ndlife_world_step(world, 3));
        assert_ok(context, ndlife_world_population(world, &population));
        assert_int_equal(population, 4);
        used[is_crowded] = context->memory_used;
        ndlife_world_free(world);
    }
    assert_in_range(used[1], 1, used[0] + LONE_CELLS);
    ndlife_context_free(context);
}

int main(void) {
#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(cells_survive_packing_at_every_width),
        WITH_FIXTURE(gaps_shrink_across_all_of_int64),
        WITH_FIXTURE(margins_cover_a_horizon_that_costs_nothing),
        WITH_FIXTURE(offsets_are_the_neighbourhood),
        WITH_FIXTURE(clear_covers_packed_and_added_cells),
        WITH_FIXTURE(failed_packing_loses_nothing),
        cmocka_unit_test(addition_carries_through_words),
        cmocka_unit_test(sort_orders_by_bits_in_any_word),
        WITH_FIXTURE(a_long_sort_orders_any_distribution),
        cmocka_unit_test_prestate(memory_follows_a_dwindling_world, "cpu-hash"),
        cmocka_unit_test_prestate(memory_follows_a_dwindling_world, "cl-sort"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
