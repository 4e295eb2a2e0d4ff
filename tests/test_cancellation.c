/* Long work asks the cancel function in proportion to its length, stops when told to, and loses nothing. */
#include "base/memory.h"
#include "engines/keys/key_set.h"
#include "engines/keys/key_sort.h"
#include "support/twin.h"

struct canceller {
    size_t calls, last_allowed;
};

static bool is_cancelled(void *user) {
    struct canceller *canceller = user;
    return ++canceller->calls > canceller->last_allowed;
}

typedef ndlife_status work_fn(void *subject);

/* Cancels the work at ever later calls, until it gets through. Returns the calls that it then made. */
static size_t cancel_until_done(ndlife_context *context, work_fn *work, void *subject) {
    struct canceller canceller = {0};
    ndlife_set_cancel(context, is_cancelled, &canceller);
    for (ndlife_status status; (status = work(subject)); canceller.calls = 0) {
        assert_fails(context, status, NDLIFE_CANCELLED, "interrupted");
        assert_in_range(canceller.calls, canceller.last_allowed + 1, canceller.last_allowed + 2);
        canceller.last_allowed = 2 * canceller.last_allowed + 1;
    }
    ndlife_set_cancel(context, NULL, NULL);
    assert_in_range(canceller.calls, 0, canceller.last_allowed);
    return canceller.calls;
}

static ndlife_context *context_with_threads(const char *engine, unsigned threads) {
    ndlife_context *context = context_for(engine, NULL);
    assert_ok(context, ndlife_set_threads(context, threads));
    return context;
}

static ndlife_status step_once(void *world) {
    return ndlife_world_step(world, 1);
}

static uint64_t digest_of(ndlife_context *context, ndlife_world *world) {
    uint64_t digest;
    assert_ok(context, ndlife_world_digest(world, &digest));
    ndlife_world_free(world);
    return digest;
}

/* Each of these generations is one wave of tasks, or a few. */
static void a_generation_stops_part_way(void **state) {
    unsigned threads = *(const unsigned *)*state;
    static const struct {
        const char *rule;
        unsigned dims, side, copies, spread;
    } soups[] = {
        {"B40,/S20-40", 11, 1, 12, 2},         /* hashing */
        {"R120,C2,S0-9,B4000", 2, 120, 1, 0},  /* runs */
        {"R2000,C2,S0-9,B30", 2, 1, 60, 3000}, /* intervals */
        {"R40,C2,S0-9,B9,NC", 3, 1, 60, 60},
    };
    for (size_t i = 0; i < COUNT_OF(soups); i++) {
        ndlife_context *context = context_with_threads("cpu-hash", threads);
        ndlife_world *world, *undisturbed;
        uint64_t size[ENGINE_MAX_DIMS];
        for (unsigned axis = 0; axis < soups[i].dims; axis++) size[axis] = soups[i].side;
        assert_ok(context, ndlife_world_new(context, soups[i].dims, soups[i].rule, &world));
        assert_ok(context, ndlife_world_add_soup(world, size, soups[i].dims, soups[i].side > 1 ? 0.5 : 1, 1,
                                                 soups[i].copies, soups[i].spread, NULL, NULL));
        assert_ok(context, ndlife_world_copy(world, &undisturbed));
        assert_ok(context, step_once(undisturbed));
        size_t calls = cancel_until_done(context, step_once, world);
        if (threads == 1 && calls < 10) fail_msg("%s made only %zu calls", soups[i].rule, calls);
        assert_int_equal(ndlife_world_generation(world), 1);
        assert_int_equal(digest_of(context, world), digest_of(context, undisturbed));
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

enum { DIMS = 8, CELLS = 9 << 16, PASS_CALLS = CELLS / WATCH_INTERVAL - 1 };

static ndlife_status pack(void *set) {
    return key_set_pack(set, 1);
}

static ndlife_status clear_odd_half(void *set) {
    struct box box = whole_lattice;
    box.min[0] = 1;
    return key_set_keep(set, &box, false);
}

static ndlife_status summarise(void *set) {
    return key_set_digest(set, &whole_lattice, &(uint64_t){0});
}

static ndlife_status read_empty_window(void *set) {
    struct box box = whole_lattice;
    box.max[0] = -1;
    ndlife_cursor *cursor;
    TRY(key_set_read(set, &box, &cursor));
    ndlife_status status = ndlife_cursor_next(cursor, (int64_t[64 * DIMS]){0}, 64, &(size_t){0});
    ndlife_cursor_free(cursor);
    return status;
}

static ndlife_status list_offsets(void *set) {
    void *offsets;
    TRY(key_set_offsets(set, &offsets, &(size_t){0}));
    memory_free(((struct key_set *)set)->context, offsets);
    return NDLIFE_OK;
}

struct tally {
    uint64_t population, digest;
};

static void tally_cell(struct tally *tally, const int64_t *cell) {
    tally->population++;
    tally->digest += cells_digest(DIMS, cell, 1);
}

static void assert_summary(const struct key_set *set, const struct tally *expected) {
    uint64_t digest;
    assert_ok(set->context, key_set_digest(set, &whole_lattice, &digest));
    assert_int_equal(set->count, expected->population);
    assert_int_equal(digest, expected->digest);
}

static void each_pass_over_a_key_set_stops(void **state) {
    (void)state;
    ndlife_context *context = context_with_threads("cpu-hash", 1);
    struct key_set set = key_set_empty(context, &(struct rule){.dims = DIMS, .range = 2});
    struct tally all = {0}, even = all;
    for (int64_t i = 0; i <= CELLS; i++) {
        int64_t cell[DIMS] = {i % 2, i / 2 % 1000, i / 2000};
        if (i == CELLS) assert_ok(context, pack(&set)); /* so that the last cell is merged in */
        assert_ok(context, strip_log_add_cells(&set.added, cell, 1));
        tally_cell(&all, cell);
        if (!cell[0]) tally_cell(&even, cell);
    }
    /* The bounds, the rewriting and the search for repeats are a pass each. */
    assert_true(cancel_until_done(context, pack, &set) >= (size_t)3 * PASS_CALLS);
    assert_summary(&set, &all);
    assert_true(cancel_until_done(context, summarise, &set) >= PASS_CALLS);
    assert_true(cancel_until_done(context, read_empty_window, &set) >= PASS_CALLS);
    assert_int_equal(cancel_until_done(context, list_offsets, &set), (rule_neighbours(set.rule) + 1) / WATCH_INTERVAL);
    assert_true(cancel_until_done(context, clear_odd_half, &set) >= PASS_CALLS);
    assert_summary(&set, &even);
    key_set_free(&set);
    assert_int_equal(context->memory_used, 0);
    ndlife_context_free(context);
}

static ndlife_status sort_a_permutation(void *context) {
    size_t count = CELLS;
    uint32_t *keys = memory_new(context, count, sizeof *keys);
    for (size_t i = 0; i < count; i++) keys[i] = (uint32_t)(i * 1001 % CELLS);
    ndlife_status status = keys_sort_distinct(context, keys, &count, sizeof *keys);
    for (size_t i = 0; !status && i < CELLS; i++) assert_int_equal(keys[i], i);
    memory_free(context, keys);
    return status;
}

static void a_sort_stops_within_a_digit(void **state) {
    (void)state;
    enum { DIGITS = 3 };
    ndlife_context *context = context_with_threads("cpu-hash", 1);
    assert_true(cancel_until_done(context, sort_a_permutation, context) >= (size_t)2 * DIGITS * PASS_CALLS);
    assert_int_equal(context->memory_used, 0);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_generation_stops_part_way, &(unsigned){1}),
        cmocka_unit_test_prestate(a_generation_stops_part_way, &(unsigned){4}),
        cmocka_unit_test(each_pass_over_a_key_set_stops),
        cmocka_unit_test(a_sort_stops_within_a_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
