/* Ranges above 1 and the lesser neighbourhoods on both cell engines, against an oracle that is told each in its own
 * terms. */
#include "base/context.h"
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

static int sum_of_lengths(const int *offset, unsigned dims) {
    int sum = 0;
    while (dims--) sum += abs(offset[dims]);
    return sum;
}

static bool in_box(const int *offset, unsigned dims, int range) {
    return offset && dims && range;
}

static bool in_diamond(const int *offset, unsigned dims, int range) {
    return sum_of_lengths(offset, dims) <= range;
}

static bool in_disc(const int *offset, unsigned dims, int range) {
    double square = 0;
    while (dims--) square += offset[dims] * offset[dims];
    return square < (range + 0.5) * (range + 0.5);
}

static bool in_hexagon(const int *offset, unsigned dims, int range) {
    return offset[0] * offset[dims - 1] != -range;
}

static bool at_corner(const int *offset, unsigned dims, int range) {
    return sum_of_lengths(offset, dims) == 3 * range;
}

static bool at_edge(const int *offset, unsigned dims, int range) {
    return sum_of_lengths(offset, dims) == 2 * range;
}

static bool touches_sphere(const int *offset, unsigned dims, int range) {
    static const int half[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, -1, 0}, {1, 0, -1}, {0, 1, -1}};
    for (size_t i = 0; i < COUNT_OF(half); i++)
        for (int sign = -range; sign <= range; sign += 2) {
            unsigned same = 0;
            while (same < dims && offset[same] == sign * half[i][same]) same++;
            if (same == dims) return true;
        }
    return false;
}

static const struct plan {
    const char *rule, *counts;
    bool (*is_neighbour)(const int *offset, unsigned dims, int range);
    unsigned dims;
    int range;
    size_t cells, side;
} plans[] = {
    {"B2/S34H", "B2/S34", in_hexagon, 2, 1, 300, 30},
    {"3D0,2..3/2C", "B2/S023", at_corner, 3, 1, 200, 10},
    {"3D3,4/3E", "B3/S34", at_edge, 3, 1, 300, 10},
    {"3D3,5/3H", "B3/S35", touches_sphere, 3, 1, 300, 10},
    {"R5,C0,M1,S34..58,B34..45,NM", "B34-45/S33-57", in_box, 2, 5, 500, 30},
    {"R2,C2,S6-9,12,B7-8", "B7-8/S6-9,12", in_box, 2, 2, 300, 30},
    {"R40,C2,S0-20,B21-25", "B21-25/S0-20", in_box, 1, 40, 200, 600},
    {"R9,C2,S100-360,B90-200", "B90-200/S100-360", in_box, 2, 9, 400, 20},
    {"2,20,30,15,40", "B20-30/S14-39", in_box, 3, 2, 150, 8},
    {"R4,C0,M0,S8..15,B10..13,NN", "B10-13/S8-15", in_diamond, 2, 4, 300, 30},
    {"R2,C2,S0,3-9,B5-6,NN", "B5-6/S0,3-9", in_diamond, 4, 2, 80, 4},
    {"R6,C0,M1,S30..60,B35..50,NC", "B35-50/S29-59", in_disc, 2, 6, 400, 30},
    {"R1,C2,S4-6,B5,NC", "B5,/S4-6", in_disc, 3, 1, 250, 9},
    {"R2,C2,S15-40,B20-30,NC", "B20-30/S15-40", in_disc, 3, 2, 200, 7},
    {"R5,C7,M1,S34..58,B34..45,NM", "B34-45/S33-57/7", in_box, 2, 5, 500, 30},
    {"R2,C200,S3-9,B5-6,NN", "B5-6/S3-9/200", in_diamond, 3, 2, 200, 8},
    {"3D3,4/3/4E", "B3/S34/4", at_edge, 3, 1, 300, 10},
};

static struct twin twin_for(ndlife_context *context, const struct plan *plan) {
    struct twin twin = twin_new(context, plan->dims, plan->rule);
    twin.oracle = (struct oracle){
        .dims = plan->dims, .rule = plan->counts, .range = plan->range, .is_neighbour = plan->is_neighbour};
    return twin;
}

static bool runs_on_tiles(const struct plan *plan) {
    return plan->range == 1 && plan->is_neighbour != in_disc;
}

static void soups_match_the_oracle(void **state) {
    ndlife_context *context = context_for(*state, NULL);
    for (uint64_t i = 0, seed = 1; i < COUNT_OF(plans); i++) {
        if (strstr(*state, "tile") && !runs_on_tiles(&plans[i])) continue;
        struct twin twin = twin_for(context, &plans[i]);
        twin_scatter(&twin, &seed, plans[i].cells, plans[i].side, (int64_t[]){-7, -7, -7, -7});
        twin_scatter(&twin, &seed, plans[i].cells, plans[i].side, (int64_t[]){INT64_MAX / 2, 0, 0, 0});
        twin_step(&twin, 1);
        twin_step(&twin, 2);
        if (!twin.oracle.count) fail_msg("%s died out, and so shows little", plans[i].rule);
        twin_free(&twin);
    }
    ndlife_context_free(context);
}

/* Some sides are shorter than the range, so that a cell is counted many times. */
static void long_ranges_on_grids_match_the_oracle(void **state) {
    static const struct plan on_grids[] = {
        {"R3,C2,S10-22,B13-18:T31,20", "B13-18/S10-22:T31,20", in_box, 2, 3, 170, 20},
        {"R3,C4,S4-22,B6-18:P20,21", "B6-18/S4-22/4:P20,21", in_box, 2, 3, 100, 20},
        {"R7,C3,S20-200,B30-110:T5,0", "B30-110/S20-200/3:T5,0", in_box, 2, 7, 12, 5},
        {"R4,C2,S0-14,17-30,33-68,B8-19,NC:T19+4,3", "B8-19/S0-14,17-30,33-68:T19+4,3", in_disc, 2, 4, 5, 3},
        {"R4,C2,S0-7,10-16,19-40,B4-9,NN:K20*+1,3", "B4-9/S0-7,10-16,19-40:K20*+1,3", in_diamond, 2, 4, 6, 3},
        {"R2,C2,S0-30,34-50,54-124,B10-25:T4,17,2", "B10-25/S0-30,34-50,54-124:T4,17,2", in_box, 3, 2, 8, 2},
    };
    ndlife_context *context = context_for(*state, NULL);
    for (uint64_t i = 0, seed = 1; i < COUNT_OF(on_grids); i++) {
        const struct plan *plan = &on_grids[i];
        struct twin twin = twin_for(context, plan);
        int64_t low = -(int64_t)plan->side / 2;
        twin_scatter(&twin, &seed, plan->cells, plan->side, (int64_t[]){low, low, low});
        for (uint64_t generations = 1; generations <= 3; generations++) twin_step(&twin, generations);
        if (!twin.oracle.count) fail_msg("%s died out, and so shows little", plan->rule);
        twin_free(&twin);
    }
    ndlife_context_free(context);
}

/* From crowded to so sparse that most of the sweep is skipped, in one range and in many. */
static void counting_by_intervals_matches_the_oracle(void **state) {
    (void)state;
    static const struct plan sparse_plans[] = {
        {"R3,C2,S0-1,B3", "B3/S01", in_box, 2, 3, 40, 60},
        {"R5,C2,S0,2,B2,NC", "B2/S02", in_disc, 2, 5, 12, 90},
        {"R3,C2,S0-2,B3-4,NN", "B3-4/S0-2", in_diamond, 3, 3, 60, 14},
        {"R2,C2,S0,B1,NN", "B1/S0", in_diamond, 2, 2, 5, 100},
        {"R4,C2,S0,2,B", "B/S02", in_box, 3, 4, 200, 40},
    };
    ndlife_context *context = context_for("cpu-hash", NULL);
    context->limits.counts_by_intervals = true;
    for (uint64_t i = 0, seed = 1; i < COUNT_OF(plans) + COUNT_OF(sparse_plans); i++) {
        const struct plan *plan = i < COUNT_OF(plans) ? &plans[i] : &sparse_plans[i - COUNT_OF(plans)];
        if (plan->range == 1) continue;
        struct twin twin = twin_for(context, plan);
        twin_scatter(&twin, &seed, plan->cells, plan->side, (int64_t[]){-7, -7, -7, -7});
        twin_scatter(&twin, &seed, plan->cells, plan->side, (int64_t[]){INT64_MAX / 2, 0, 0, 0});
        for (unsigned generation = 0; generation < 3; generation++) {
            context->limits.range_keys = generation % 2 ? 0 : 100;
            twin_step(&twin, 1);
        }
        if (!twin.oracle.count) fail_msg("%s died out, and so shows little", plan->rule);
        twin_free(&twin);
    }
    ndlife_context_free(context);
}

static bool count_call(void *calls_left) {
    return --*(int *)calls_left < 0;
}

/* The cancel function is called at intervals of work done, so it measures that. */
static void scattered_cells_cost_the_same_at_any_range(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        unsigned dims;
    } rules[] = {{"R1000000,C2,S0-4,B5", 1}, {"R1000,C0,M1,S1..5,B5..5,NM", 2},
                 {"R2047,C2,S0-1,B3,NC", 2}, {"R127,C2,S0-1,B3", 3},
                 {"R7,C2,S0-1,B3", 6},       {"R6,C2,S0-1,B3,NN", 12}};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        ndlife_context *context = context_for("auto", NULL);
        ndlife_world *world;
        uint64_t before, after, pair[12] = {2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
        unsigned dims = rules[i].dims;
        int calls_left = 60;
        assert_ok(context, ndlife_set_threads(context, 1));
        assert_ok(context, ndlife_world_new(context, dims, rules[i].rule, &world));
        assert_ok(context, ndlife_world_add_soup(world, pair, dims, 1, 1, 1000, UINT64_C(1) << 50, NULL, NULL));
        assert_ok(context, ndlife_world_digest(world, &before));
        ndlife_set_cancel(context, count_call, &calls_left);
        assert_ok(context, ndlife_world_step(world, 2));
        assert_ok(context, ndlife_world_digest(world, &after));
        assert_int_equal(after, before);
        assert_in_range(ndlife_take_peak_memory(context), 0, 2 << 20);
        ndlife_world_free(world);
        ndlife_context_free(context);
    }
}

/* Two cells 1,990 apart on both axes have 11 x 11 common neighbours. */
static void a_birth_at_long_range_needs_little_memory(void **state) {
    (void)state;
    ndlife_context *context = context_for("auto", NULL);
    ndlife_world *world;
    uint64_t population;
    int64_t min[2], max[2];
    assert_ok(context, ndlife_set_memory(context, 1 << 20));
    assert_ok(context, ndlife_world_new(context, 2, "R1000,C2,S,B2", &world));
    assert_ok(context, ndlife_world_add(world, (int64_t[]){0, 0, 1990, -1990}, 2));
    assert_ok(context, ndlife_world_step(world, 1));
    assert_ok(context, ndlife_world_population(world, &population));
    assert_ok(context, ndlife_world_bounds(world, min, max));
    assert_int_equal(population, 121);
    assert_memory_equal(min, ((int64_t[]){990, -1000}), sizeof min);
    assert_memory_equal(max, ((int64_t[]){1000, -990}), sizeof max);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static uint64_t digest_of_soup(const char *rule, unsigned dims, uint64_t side, struct test_limits limits) {
    ndlife_context *context = context_for("cpu-hash", NULL);
    context->limits = limits;
    ndlife_world *world;
    uint64_t digest = 0;
    assert_ok(context, ndlife_world_new(context, dims, rule, &world));
    assert_ok(context,
              ndlife_world_add_soup(world, (uint64_t[]){side, side, side}, dims, 0.5, 1, 2, 1000000, NULL, NULL));
    assert_ok(context, ndlife_world_step(world, 4));
    assert_ok(context, ndlife_world_digest(world, &digest));
    ndlife_world_free(world);
    assert_int_equal(context->memory_used, 0);
    ndlife_context_free(context);
    return digest;
}

/* Soups this large are counted by runs, in several bands, unless a limit on ranges keeps them to the hash tables. B1
 * fills the margins to their ends. */
static void the_three_ways_to_count_agree(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        unsigned dims, side;
    } soups[] = {{"R200,C2,S150-210,B1-190", 1, 9000},
                 {"R8,C0,M1,S120..200,B1..140,NM", 2, 112},
                 {"R11,C2,S150-220,B1,100-200,NC", 2, 100},
                 {"R4,C2,S40-90,B1,30-60,NN", 3, 16}};
    for (size_t i = 0; i < COUNT_OF(soups); i++) {
        uint64_t by_runs = digest_of_soup(soups[i].rule, soups[i].dims, soups[i].side, (struct test_limits){0});
        assert_int_not_equal(by_runs, 0);
        static const struct test_limits others[] = {{.range_keys = 1 << 17}, {.counts_by_intervals = true}};
        for (size_t way = 0; way < COUNT_OF(others); way++)
            assert_int_equal(by_runs, digest_of_soup(soups[i].rule, soups[i].dims, soups[i].side, others[way]));
    }
}

static void a_long_range_stops_at_the_edge(void **state) {
    static const struct plan plan = {.rule = "R3,C2,S,B1,NC", "B1/S", in_disc, 2, 3, 0, 0};
    ndlife_context *context = context_for(*state, NULL);
    struct twin twin = twin_for(context, &plan);
    twin_add(&twin, (int64_t[]){0, INT64_MIN + 5}, 1);
    assert_fails(context, ndlife_world_step(twin.world, 9), NDLIFE_OUT_OF_RANGE, "last finished generation is 1");
    twin_catch_up(&twin, 0);
    assert_false(oracle_step(&twin.oracle));
    twin_free(&twin);
    ndlife_context_free(context);
}

static void tile_engines_refuse_long_ranges_and_discs(void **state) {
    ndlife_context *context = context_for(*state, NULL);
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ndlife_world *world;
        if (runs_on_tiles(&plans[i])) continue;
        assert_fails(context, ndlife_world_new(context, plans[i].dims, plans[i].rule, &world), NDLIFE_BAD_INPUT,
                     "cannot run this world");
    }
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(soups_match_the_oracle, "cpu-hash"),
        cmocka_unit_test_prestate(soups_match_the_oracle, "cl-sort"),
        cmocka_unit_test_prestate(long_ranges_on_grids_match_the_oracle, "cpu-hash"),
        cmocka_unit_test_prestate(long_ranges_on_grids_match_the_oracle, "cl-sort"),
        cmocka_unit_test(counting_by_intervals_matches_the_oracle),
        cmocka_unit_test(scattered_cells_cost_the_same_at_any_range),
        cmocka_unit_test(a_birth_at_long_range_needs_little_memory),
        cmocka_unit_test(the_three_ways_to_count_agree),
        cmocka_unit_test_prestate(a_long_range_stops_at_the_edge, "cpu-hash"),
        cmocka_unit_test_prestate(soups_match_the_oracle, "cpu-tile"),
        cmocka_unit_test_prestate(tile_engines_refuse_long_ranges_and_discs, "cpu-tile"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
