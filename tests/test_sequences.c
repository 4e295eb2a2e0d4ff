/* Seeded random sequences of edits, steps, copies and migrations against the oracle, on every engine and under budgets
 * from far too small to ample. A call may run out of memory, but must never crash or lose a cell. */
#include "support/twin.h"
#include "world/migration.h"

#include <stdlib.h>
#include <string.h>

enum { OPERATIONS = 14, MOST_CELLS = 3000 };

struct sequence {
    struct twin twin;
    size_t budget; /* for the calls under test; the checks between them have no limit */
    uint64_t seed;
    const char *const *destinations; /* of migrations; ends with null */
    unsigned shortages;
};

static uint64_t below(struct sequence *sequence, uint64_t limit) {
    return random_next(&sequence->seed) % limit;
}

static void impose_budget(struct sequence *sequence) {
    sequence->twin.context->memory_cap = sequence->budget;
}

/* Lifts the budget, and says whether the call ran out of it. */
static bool ran_out(struct sequence *sequence, ndlife_status status) {
    sequence->twin.context->memory_cap = SIZE_MAX / 2;
    if (status != NDLIFE_OUT_OF_MEMORY) assert_ok(sequence->twin.context, status);
    sequence->shortages += status != NDLIFE_OK;
    return status;
}

/* A cluster, or lone cells a tile or more apart. */
static void add(struct sequence *sequence) {
    struct twin *twin = &sequence->twin;
    unsigned dims = twin->oracle.dims;
    bool is_cluster = below(sequence, 2);
    int64_t cells[40 * ORACLE_MAX_DIMS], corner = (int64_t)below(sequence, 120) - 60;
    size_t count = 1 + below(sequence, is_cluster ? 40 : 12);
    for (size_t i = 0; i < count * dims; i++)
        cells[i] = corner + (int64_t)(is_cluster ? below(sequence, dims > 2 ? 4 : 8) : 1000 * below(sequence, 50));
    impose_budget(sequence);
    if (ran_out(sequence, ndlife_world_add(twin->world, cells, count)))
        twin_add(twin, cells, count);
    else
        oracle_add(&twin->oracle, cells, count);
}

static void add_soup(struct sequence *sequence) {
    struct twin *twin = &sequence->twin;
    struct soup_recipe soup = {
        .axes = twin->oracle.dims, .density = 0.4, .seed = sequence->seed, .copies = 1 + below(sequence, 4)};
    for (unsigned axis = 0; axis < soup.axes; axis++) soup.size[axis] = 1 + below(sequence, 14 / soup.axes);
    soup.spread = below(sequence, 3) * 70;
    impose_budget(sequence);
    if (ran_out(sequence, ndlife_world_add_soup(twin->world, soup.size, soup.axes, soup.density, soup.seed, soup.copies,
                                                soup.spread, NULL, NULL)))
        twin_add_soup(twin, &soup, NULL, NULL);
    else
        oracle_add_soup(&twin->oracle, &soup);
}

static void clear(struct sequence *sequence) {
    struct twin *twin = &sequence->twin;
    int64_t min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
    for (unsigned axis = 0; axis < twin->oracle.dims; axis++) {
        min[axis] = below(sequence, 2) ? INT64_MIN : (int64_t)below(sequence, 120) - 90;
        max[axis] = below(sequence, 2) ? INT64_MAX : (int64_t)below(sequence, 120) - 30;
    }
    impose_budget(sequence);
    if (ran_out(sequence, ndlife_world_clear(twin->world, min, max)))
        twin_clear(twin, min, max);
    else
        oracle_keep(&twin->oracle, min, max, false);
}

static void step(struct sequence *sequence) {
    struct twin *twin = &sequence->twin;
    uint64_t before = ndlife_world_generation(twin->world);
    uint64_t generations = 1 + below(sequence, twin->oracle.dims == 2 ? 19 : 2);
    if (twin->oracle.count > (size_t)MOST_CELLS >> twin->oracle.dims) return;
    impose_budget(sequence);
    if (!ran_out(sequence, ndlife_world_step(twin->world, generations)))
        assert_int_equal(ndlife_world_generation(twin->world), before + generations);
    twin_catch_up(twin, before);
}

static void copy(struct sequence *sequence) {
    struct twin *twin = &sequence->twin;
    ndlife_world *made;
    impose_budget(sequence);
    if (ran_out(sequence, ndlife_world_copy(twin->world, &made))) return;
    assert_world_matches(twin->context, twin->world, &twin->oracle);
    ndlife_world_free(twin->world);
    twin->world = made;
}

static void migrate(struct sequence *sequence) {
    size_t count = 0;
    while (sequence->destinations[count]) count++;
    if (!count) return;
    const struct engine_type *destination = engine_called(sequence->destinations[below(sequence, count)]);
    impose_budget(sequence);
    if (!ran_out(sequence, world_migrate(sequence->twin.world, destination, 0)))
        assert_string_equal(ndlife_world_engine(sequence->twin.world), destination->name);
}

/* Not every operation is followed by a check, since a query also finishes what an edit left pending. */
static void play(struct sequence *sequence) {
    static void (*const operations[])(struct sequence *) = {add, add, add_soup, clear, step, step, copy, migrate};
    struct twin *twin = &sequence->twin;
    for (unsigned done = 0; done < OPERATIONS; done++) {
        operations[below(sequence, done ? COUNT_OF(operations) : 3)](sequence);
        if (below(sequence, 2)) assert_world_matches(twin->context, twin->world, &twin->oracle);
    }
    assert_world_matches(twin->context, twin->world, &twin->oracle);
}

struct subject {
    const char *engine, *shape;
    unsigned most_dims, budgets_an_octave;
    const char *destinations[7];
};

static void sweep_budgets(void **state) {
    static const char *const rules[] = {[2] = "B3/S023", "B4/S0345", "B5/S0456"};
    const struct subject *subject = *state;
    ndlife_context *context = context_for(subject->engine, subject->shape);
    const char *chosen_seed = getenv("NDLIFE_TEST_SEED");
    uint64_t seed = chosen_seed ? strtoull(chosen_seed, NULL, 10) : 1;
    unsigned shortages = 0, untroubled = 0;
    for (size_t octave = 4 << 10; octave <= 4 << 20; octave *= 2)
        for (unsigned part = 0; part < subject->budgets_an_octave; part++) {
            unsigned dims = 2 + (unsigned)(random_next(&seed) % (subject->most_dims - 1));
            struct sequence sequence = {.budget = octave + octave * part / subject->budgets_an_octave,
                                        .seed = random_next(&seed),
                                        .destinations = subject->destinations,
                                        .twin = {.context = context, .oracle = {.dims = dims, .rule = rules[dims]}}};
            impose_budget(&sequence);
            if (ran_out(&sequence, ndlife_world_new(context, dims, rules[dims], &sequence.twin.world))) continue;
            play(&sequence);
            twin_free(&sequence.twin);
            shortages += sequence.shortages;
            untroubled += !sequence.shortages;
        }
    assert_true(shortages > 0 && untroubled > 0);
    ndlife_context_free(context);
}

/* An argument chooses the GPU's kernel shape, which is slow to compile, in place of all the rest. */
int main(int argc, char **argv) {
    (void)argv;
    static struct subject subjects[] = {
        {"cpu-hash", NULL, 4, 8, {NULL}},
        {"cpu-tile", NULL, 4, 24, {NULL}},
        {"cpu-brick", NULL, 4, 8, {NULL}},
        {"fold", NULL, 3, 4, {NULL}},
        {"cpu", NULL, 4, 24, {"cpu-hash", "cpu-brick", "cpu-tile"}},
        {"cl-sort", "cpu", 2, 1, {NULL}},
        {"cl-sort", "gpu", 2, 1, {NULL}},
        {"cl-tile", "cpu", 4, 3, {NULL}},
        {"cl-tile", "gpu", 4, 3, {NULL}},
        {"cl-brick", "cpu", 3, 2, {NULL}},
        {"cl-brick", "gpu", 3, 1, {NULL}},
        {"auto", NULL, 2, 3, {"cpu-hash", "cpu-brick", "cpu-tile", "cl-sort", "cl-brick", "cl-tile"}},
    };
    struct CMUnitTest tests[COUNT_OF(subjects)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        bool is_gpu = subjects[i].shape && !strcmp(subjects[i].shape, "gpu");
        if (is_gpu == (argc > 1))
            tests[count++] = (struct CMUnitTest){subjects[i].engine, sweep_budgets, NULL, NULL, &subjects[i]};
    }
    return _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
}
