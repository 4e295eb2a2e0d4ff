/* Soups, and each query and read of a box. The worlds are prepared first, so an OpenCL engine answers on its device. */
#include "conformance/suite.h"

static int64_t between(uint64_t *seed, int64_t low, int64_t high) {
    return low + (int64_t)(random_next(seed) % (uint64_t)(high - low + 1));
}

/* Some sides are open, and one box in a few is empty. */
static void pick_box(uint64_t *seed, unsigned dims, int64_t low, int64_t high, int64_t *min, int64_t *max) {
    for (unsigned axis = 0; axis < dims; axis++) {
        bool is_cut = random_next(seed) % dims < 2;
        int64_t one = between(seed, low, high), other = between(seed, low, high);
        min[axis] = is_cut && random_next(seed) % 4 ? MIN(one, other) : INT64_MIN;
        max[axis] = is_cut && random_next(seed) % 4 ? MAX(one, other) : INT64_MAX;
    }
    if (random_next(seed) % 8) return;
    min[0] = 1;
    max[0] = 0;
}

void soups_of_every_shape(void **state) {
    static const struct soup_case {
        unsigned dims;
        struct soup_recipe recipe;
    } cases[] = {
        {1, {{300}, 1, 0.5, 1, 3, 500}},
        {2, {{130, 101}, 2, 0.37, 2, 1, 0}},
        {2, {{200}, 1, 1, 3, 2, 0}},
        {2, {{7, 60}, 2, 0.6, 4, 40, 100}},             /* copies that overlap */
        {2, {{1, 1}, 2, 1, 5, 300, UINT64_C(1) << 63}}, /* all of the range */
        {2, {{900, 700}, 2, 1e-4, UINT64_MAX, 1, 0}},   /* mostly empty tiles */
        {2, {{50, 50}, 2, 0, 6, 1, 0}},
        {3, {{70, 35, 11}, 3, 0.2, 7, 1, 0}},
        {3, {{3, 19, 2}, 3, 0.5, 8, 60, 70}},
        {3, {{40, 20}, 2, 0.5, 9, 4, 30}},
        {4, {{10, 9, 3, 17}, 4, 0.3, 10, 3, 9}},
        {7, {{5, 2, 3, 1, 2, 3, 2}, 7, 0.4, 11, 5, 4}},
        {12, {{3, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 3}, 12, 0.5, 12, 3, 3}},
    };
    uint64_t seed = 1;
    for (const struct soup_case *soup = cases; soup < cases + COUNT_OF(cases); soup++) {
        struct twin twin;
        if (!start_twin(state, soup->dims, "B1/S1", &twin)) continue;
        int64_t min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
        pick_box(&seed, soup->dims, 0, (int64_t)soup->recipe.size[0], min, max);
        if (soup->dims <= 4) assert_ok(twin.context, ndlife_world_prepare(twin.world, 1));
        twin_add_soup(&twin, &soup->recipe, min, max);
        assert_world_matches(twin.context, twin.world, &twin.oracle);
        twin_add_soup(&twin, &soup->recipe, NULL, NULL);
        assert_world_matches(twin.context, twin.world, &twin.oracle);
        if (soup->dims <= 3 && twin.oracle.count < 3000 && soup->recipe.spread < 1000) twin_step(&twin, 1);
        twin_free(&twin);
    }
}

void queries_of_boxes(void **state) {
    static const struct {
        unsigned dims;
        int64_t corner, side;
    } places[] = {{1, -90, 200}, {2, -70, 150},      {2, INT64_MIN, 110}, {2, INT64_MAX - 109, 110},
                  {3, -20, 45},  {3, INT64_MIN, 40}, {4, -9, 19},         {5, -5, 10}};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        unsigned dims = places[i].dims;
        struct twin twin;
        if (!start_twin(state, dims, "B1/S1", &twin)) continue;
        int64_t corner[ORACLE_MAX_DIMS], min[ORACLE_MAX_DIMS], max[ORACLE_MAX_DIMS];
        for (unsigned axis = 0; axis < dims; axis++) corner[axis] = places[i].corner;
        twin_scatter(&twin, &seed, i % 2 ? 4000 : 300, (uint64_t)places[i].side, corner);
        assert_ok(twin.context, ndlife_world_prepare(twin.world, 1));
        for (unsigned trial = 0; trial < 12; trial++) {
            pick_box(&seed, dims, *corner, *corner + (places[i].side - 1), min, max);
            assert_box_matches(&twin, min, max, &seed);
        }
        twin_free(&twin);
    }
}

/* Bins from one cell to more than a tile, and some axes that are whole or one cell thick. Even trials have powers of
 * two for sides, and every other one of those starts at a multiple of its side. */
static void pick_bins(uint64_t *seed, unsigned trial, unsigned dims, int64_t low, int64_t high, struct box *box,
                      uint64_t *sides) {
    enum { MOST_BINS = 1 << 14 };
    uint64_t bins = 1, usual_side = UINT64_C(1) << trial / 4;
    for (unsigned axis = 0; axis < dims; axis++) {
        int64_t margin = (high - low) / dims / 2, kind = between(seed, 0, 2 * dims + 3);
        uint64_t side = usual_side + (trial % 2 ? random_next(seed) % (usual_side + 2) : 0);
        int64_t min = between(seed, low, low + margin), max = between(seed, high - margin, high);
        if (kind == 0) max = min = between(seed, low, high);
        if (trial % 4 == 0) min &= -(int64_t)side;
        uint64_t across = (uint64_t)(max - min) / side + 1;
        if (kind == 1) min = INT64_MIN, max = INT64_MAX;
        sides[axis] = kind == 1 || bins * across > MOST_BINS ? 0 : side;
        bins *= sides[axis] ? across : 1;
        box->min[axis] = min;
        box->max[axis] = max;
    }
}

void density_grids(void **state) {
    static const struct {
        unsigned dims;
        const char *rule;
        int64_t corner, side;
    } places[] = {{1, "B1/S1", -90, 300},       {2, "B1/S1", -170, 300},
                  {2, "B1/S1", INT64_MIN, 140}, {2, "B1/S1", INT64_MAX - 139, 140},
                  {2, "B1/S1/5", -30, 100},     {3, "B1/S1", -40, 70},
                  {3, "B1/S1/3", -9, 36},       {3, "B1/S1", INT64_MAX - 35, 36},
                  {4, "B1/S1", -9, 19},         {5, "B1/S1", INT64_MIN, 10},
                  {8, "B1/S1", -2, 5},          {12, "B1/S1", -1, 3}};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        enum { CELLS = 3000 };
        unsigned dims = places[i].dims;
        struct twin twin;
        if (!start_twin(state, dims, places[i].rule, &twin)) continue;
        int64_t low = places[i].corner, high = low + (places[i].side - 1), cells[CELLS * ORACLE_MAX_DIMS];
        uint8_t states[CELLS];
        for (size_t k = 0; k < (size_t)CELLS * dims; k++) cells[k] = between(&seed, low, high);
        for (size_t k = 0; k < CELLS; k++) states[k] = (uint8_t)between(&seed, 1, ndlife_world_states(twin.world) - 1);
        twin_add_states(&twin, cells, states, CELLS);
        /* This moves the cells to the device, where that needs no program that other cases do not build. */
        if (dims <= 5 && ndlife_world_states(twin.world) == 2)
            assert_ok(twin.context, ndlife_world_prepare(twin.world, 1));
        /* A far cell makes keys of several words, and a deep tree. */
        if (i % 2) twin_add(&twin, (int64_t[ORACLE_MAX_DIMS]){INT64_MAX / 3, INT64_MIN / 5}, 1);
        for (unsigned trial = 0; INT64_C(1) << trial / 4 < places[i].side; trial++) {
            struct box box;
            uint64_t sides[ORACLE_MAX_DIMS];
            pick_bins(&seed, trial, dims, low, high, &box, sides);
            assert_density_matches(&twin, &box, sides);
        }
        assert_density_matches(&twin, &whole_lattice, (uint64_t[ORACLE_MAX_DIMS]){UINT64_C(1) << 62, UINT64_MAX});
        twin_free(&twin);
    }
}
