/* Rules, neighbourhoods and dimensions. */
#include "conformance/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned neighbours_in(unsigned dims, bool is_moore) {
    unsigned cube = 1;
    for (unsigned axis = 0; axis < dims; axis++) cube *= 3;
    return is_moore ? cube - 1 : 2 * dims;
}

/* Counts above 9 need commas, and others get them at times. */
void random_rule(uint64_t *seed, unsigned dims, bool is_moore, char *rule) {
    unsigned most = MIN(neighbours_in(dims, is_moore), 30);
    const char *comma = most > 9 || random_next(seed) % 2 ? "," : "";
    unsigned certain_birth = 1 + (unsigned)(random_next(seed) % MIN(most, 2 * dims));
    rule += sprintf(rule, "B");
    for (unsigned count = 1; count <= most; count++)
        if (count == certain_birth || random_next(seed) % 3 == 0) rule += sprintf(rule, "%u%s", count, comma);
    rule += sprintf(rule, "/S");
    for (unsigned count = 0; count <= most; count++)
        if (random_next(seed) % 3 == 0) rule += sprintf(rule, "%u%s", count, comma);
    sprintf(rule, "%s", is_moore ? "" : "V");
}

void random_soups_and_rules(void **state) {
    static const struct {
        unsigned dims, trials, cells, side, generations;
    } plans[] = {{1, 6, 150, 300, 20}, {2, 8, 500, 36, 11}, {3, 6, 250, 9, 4},
                 {4, 4, 80, 4, 2},     {5, 2, 40, 3, 1},    {6, 2, 12, 2, 1}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        for (unsigned trial = 0; trial < plans[i].trials; trial++) {
            char rule[256];
            random_rule(&seed, plans[i].dims, trial % 2 == 0, rule);
            struct twin twin;
            if (!start_twin(state, plans[i].dims, rule, &twin)) continue;
            int64_t corner[ORACLE_MAX_DIMS];
            for (size_t axis = 0; axis < COUNT_OF(corner); axis++) corner[axis] = -(int64_t)(random_next(&seed) % 40);
            twin_scatter(&twin, &seed, plans[i].cells, plans[i].side, corner);
            twin_step(&twin, 1);
            twin_step(&twin, plans[i].generations);
            twin_free(&twin);
        }
    }
}

void few_cells_in_many_dimensions(void **state) {
    uint64_t seed = 2;
    /* Their neighbours outnumber any scratch table, though each offset has only a few cells to add to. */
    struct twin apart;
    if (!start_twin(state, 10, "B2/S0", &apart)) return;
    twin_scatter(&apart, &seed, 8, 6, NULL);
    twin_step(&apart, 1);
    twin_free(&apart);

    for (unsigned dims = 7; dims <= 12; dims++) {
        /* They differ by 2 on all but the first four axes, so they share only a few neighbours. */
        static const int64_t pair[2][ORACLE_MAX_DIMS] = {{0}, {0, 1, 0, -1, 2, -2, 2, -2, 2, -2, 2, -2}};
        struct twin twin = twin_new(context_of(state), dims, "B2/S0");
        twin_add(&twin, pair[0], 1);
        twin_add(&twin, pair[1], 1);
        twin_step(&twin, 1);
        assert_int_equal(twin.oracle.count, 2 + 3 * 2 * 3 * 2);
        twin_free(&twin);

        if (!start_twin(state, dims, "B1/S012V", &twin)) continue;
        twin_scatter(&twin, &seed, 5, 2, NULL);
        twin_step(&twin, 2);
        twin_free(&twin);
    }
}

void lonely_cells_survive_under_s0(void **state) {
    uint64_t seed = 3;
    for (unsigned dims = 1; dims <= 4; dims++) {
        struct twin twin;
        if (!start_twin(state, dims, "B/S0", &twin)) continue;
        twin_scatter(&twin, &seed, 60, 1000, NULL);
        twin_scatter(&twin, &seed, 10, 2, NULL);
        twin_step(&twin, 3);
        assert_in_range(twin.oracle.count, 30, 60);
        twin_free(&twin);
    }
}

/* In a solid cube of side 3 the counts are products of 1, 2 and 3, less one for a live cell. */
void counts_above_a_byte(void **state) {
    static const struct {
        unsigned dims;
        const char *rule;
    } cubes[] = {{4, "B27,/S80"}, {5, "B81,/S161,242"}, {6, "B243,/S323,728"}, {6, "B162,/S200-500"}};
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(cubes); i++) {
        struct twin twin;
        if (!start_twin(state, cubes[i].dims, cubes[i].rule, &twin)) continue;
        twin_scatter(&twin, &seed, 12000, 3, NULL);
        assert_int_equal(twin.oracle.count, neighbours_in(cubes[i].dims, true) + 1);
        twin_step(&twin, 1);
        assert_int_not_equal(twin.oracle.count, 0);
        twin_free(&twin);
    }
}

enum { TABLE_COLUMNS = 5 };

/* Calls `check` for each row under the heading, and returns how many of them it took. */
static unsigned check_rows(const char *path, void **state, bool (*check)(void **, char **)) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    unsigned taken = 0;
    char line[4096];
    for (bool is_heading = true; fgets(line, sizeof line, file); is_heading = false) {
        char *fields[TABLE_COLUMNS], *rest = line;
        for (size_t i = 0; i < TABLE_COLUMNS; i++) fields[i] = strsep(&rest, "\t\n");
        if (!is_heading) taken += check(state, fields);
    }
    fclose(file);
    return taken;
}

/* Rusticl takes milliseconds a launch, and cl-sort makes a dozen each generation. */
static bool launches_are_slow(const ndlife_context *context) {
    return !strcmp(context->device_name, "rusticl") && !strcmp(context->engine_name, "cl-sort");
}

static bool check_population(void **state, char **fields) {
    enum { GRID, DIMS, GENERATION, POPULATION };
    ndlife_context *context = context_of(state);
    unsigned dims = (unsigned)strtoul(fields[DIMS], NULL, 10);
    uint64_t generations = strtoull(fields[GENERATION], NULL, 10);
    unsigned most_dims = ((struct suite *)*state)->configuration->refuses & REFUSES_FROM_5D ? 4 : 6;
    if (dims > most_dims || (launches_are_slow(context) && generations > 1000)) return false;
    ndlife_world *world = NULL;
    assert_ok(context, ndlife_world_new(context, dims, NULL, &world));
    int64_t cell[ORACLE_MAX_DIMS] = {0};
    for (const char *at = fields[GRID]; *at; at++) {
        if (*at == '#') assert_ok(context, ndlife_world_add(world, cell, 1));
        cell[0] = *at == '/' ? 0 : cell[0] + 1;
        cell[1] += *at == '/';
    }
    uint64_t population = 0;
    assert_ok(context, ndlife_world_step(world, generations));
    assert_ok(context, ndlife_world_population(world, &population));
    assert_int_equal(population, strtoull(fields[POPULATION], NULL, 10));
    ndlife_world_free(world);
    return true;
}

void known_populations(void **state) {
    bool has_fewer =
        launches_are_slow(context_of(state)) || ((struct suite *)*state)->configuration->refuses & REFUSES_FROM_5D;
    assert_int_equal(check_rows(SOURCE_DIR "/tests/data/populations.tsv", state, check_population), has_fewer ? 5 : 7);
}

static unsigned read_numbers(char *text, int64_t *numbers) {
    unsigned count = 0;
    while (text) numbers[count++] = strtoll(strsep(&text, " ;"), NULL, 10);
    return count;
}

static bool check_object(void **state, char **fields) {
    enum { NAME, RULE, PERIOD, SHIFT, CELLS, LAPS = 2 };
    int64_t shift[ORACLE_MAX_DIMS] = {0}, cells[1024];
    unsigned dims = read_numbers(fields[SHIFT], shift), numbers = read_numbers(fields[CELLS], cells);
    if (!dims) return false;
    struct twin twin;
    if (!start_twin(state, dims, fields[RULE], &twin)) return true;
    twin_add(&twin, cells, numbers / dims);
    twin_step(&twin, LAPS * strtoull(fields[PERIOD], NULL, 10));

    struct oracle moved = {.dims = dims, .rule = fields[NAME]};
    for (unsigned i = 0; i < numbers; i++) cells[i] += LAPS * shift[i % dims];
    oracle_add(&moved, cells, numbers / dims);
    assert_world_matches(twin.context, twin.world, &moved);
    oracle_free(&moved);
    twin_free(&twin);
    return true;
}

void known_objects(void **state) {
    assert_int_equal(check_rows(SOURCE_DIR "/tests/data/objects.tsv", state, check_object), 8);
}
