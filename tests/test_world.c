/* The parts of the world's interface that lie above the engines. */
#include "base/memory.h"
#include "support/twin.h"

#include <string.h>

static void soups_are_the_specified_ones(void **state) {
    ndlife_world *world;
    uint64_t digest, population;
    assert_ok(*state, ndlife_world_new(*state, 2, NULL, &world));
    assert_ok(*state, ndlife_world_add_soup(world, (uint64_t[]){16, 16}, 2, 0.5, 4, 10000, 262144, NULL, NULL));
    assert_ok(*state, ndlife_world_step(world, 16));
    assert_ok(*state, ndlife_world_population(world, &population));
    assert_ok(*state, ndlife_world_digest(world, &digest));
    assert_int_equal(population, 690462);
    assert_true(digest == 0xdaa22541ad8fe93a);
    ndlife_world_free(world);
}

static uint64_t soup_digest(ndlife_context *context, int64_t low, int64_t high) {
    ndlife_world *world;
    uint64_t digest;
    assert_ok(context, ndlife_world_new(context, 3, NULL, &world));
    assert_ok(context, ndlife_world_add_soup(world, (uint64_t[]){300, 7}, 2, 0.3, 5, 20, 500, (int64_t[]){low, 0, 0},
                                             (int64_t[]){high, 400, 0}));
    assert_ok(context, ndlife_world_digest(world, &digest));
    ndlife_world_free(world);
    assert_true(digest != 0);
    return digest;
}

static void parts_of_a_soup_add_up(void **state) {
    assert_true(soup_digest(*state, 0, 333) + soup_digest(*state, 334, 999) == soup_digest(*state, 0, 999));
}

static void bad_soups_are_refused(void **state) {
    ndlife_world *world;
    assert_ok(*state, ndlife_world_new(*state, 2, NULL, &world));
#define REFUSED(words, ...)                                                                                            \
    assert_fails(*state, ndlife_world_add_soup(world, __VA_ARGS__, NULL, NULL), NDLIFE_BAD_INPUT, words)
    REFUSED("--copies", (uint64_t[]){1ULL << 32, 1ULL << 32}, 2, 0.5, 1, 1, 0);
    REFUSED("2^44", (uint64_t[]){4, 4}, 2, 0.5, 1, 1ULL << 41, 0);
    REFUSED("int64", (uint64_t[]){4, 4}, 2, 0.5, 1, 1, INT64_MAX);
    REFUSED("density", (uint64_t[]){4, 4}, 2, 1.5, 1, 1, 0);
    REFUSED("at least 1", (uint64_t[]){4, 0}, 2, 0.5, 1, 1, 0);
    REFUSED("3 axes", (uint64_t[]){4, 4, 4}, 3, 0.5, 1, 1, 0);
    ndlife_world_free(world);
}

static void copies_are_independent(void **state) {
    uint64_t seed = 3;
    struct twin twin = twin_new(*state, 3, "B12,/S5");
    twin_scatter(&twin, &seed, 300, 8, NULL);
    twin_step(&twin, 1);
    ndlife_world *copy;
    assert_ok(*state, ndlife_world_copy(twin.world, &copy));
    assert_ok(*state, ndlife_world_clear(twin.world, NULL, NULL));
    assert_world_matches(*state, copy, &twin.oracle);
    assert_string_equal(ndlife_world_rule(copy), "B12,/S5");
    assert_int_equal(ndlife_world_generation(copy), 1);
    ndlife_world_free(copy);
    twin_free(&twin);
}

static void a_cursor_holds_the_world_still(void **state) {
    struct twin twin = twin_new(*state, 2, "B3/S23");
    twin_add(&twin, (int64_t[]){0, 0, 1, 0, 2, 0}, 3);
    ndlife_cursor *cursor;
    assert_ok(*state, ndlife_world_read(twin.world, NULL, NULL, &cursor));
    assert_fails(*state, ndlife_world_step(twin.world, 1), NDLIFE_BAD_INPUT, "cursor");
    assert_cursor_matches(*state, cursor, &twin.oracle);
    twin_step(&twin, 1);
    ndlife_world_set_generation(twin.world, UINT64_MAX);
    assert_fails(*state, ndlife_world_step(twin.world, 1), NDLIFE_OUT_OF_RANGE, "2^64");
    twin_free(&twin);
}

static void blocks_keep_their_bytes_and_grow_with_zeros(void **state) {
    ndlife_context *context = *state;
    static const size_t sizes[] = {100, 300000, 40 << 20, 300001, 302000, 50, 1000};
    size_t used = context->memory_used, old = 0;
    char *block = NULL;
    for (size_t i = 0; i < COUNT_OF(sizes); old = sizes[i++]) {
        block = memory_resize(context, block, sizes[i], 1);
        size_t wrong = 0;
        for (size_t at = 0; at < sizes[i]; at++) wrong += block[at] != (at < old);
        assert_int_equal(wrong, 0);
        memset(block, 1, sizes[i]);
    }
    assert_null(memory_resize(context, block, SIZE_MAX, 8));
    memory_free(context, block);
    assert_int_equal(context->memory_used, used);
}

int main(void) {
    ndlife_context *context = ndlife_context_new();
#define TEST(function) cmocka_unit_test_prestate(function, context)
    const struct CMUnitTest tests[] = {
        TEST(soups_are_the_specified_ones),   TEST(parts_of_a_soup_add_up),
        TEST(bad_soups_are_refused),          TEST(copies_are_independent),
        TEST(a_cursor_holds_the_world_still), TEST(blocks_keep_their_bytes_and_grow_with_zeros),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ndlife_context_free(context);
    return failures;
}
