/* Cases aimed at the tile engines' seams and sleepers. Every engine must pass them. */
#include "conformance/suite.h"

/* Conway's rule, and the one that runs it on a world two layers thick. */
static const char *const flat_rules[] = {[2] = "B3/S23", [3] = "B6/S57"};

/* Rows end in '/'. In 3D the drawing lies on both sides of z = 0, where tiles meet. */
static void draw(struct twin *twin, int64_t left, int64_t top, const char *drawing) {
    for (int64_t x = left, y = top; *drawing; drawing++) {
        if (*drawing == '#') {
            twin_add(twin, (int64_t[]){x, y, 0}, 1);
            if (twin->oracle.dims == 3) twin_add(twin, (int64_t[]){x, y, -1}, 1);
        }
        x = *drawing == '/' ? left : x + 1;
        y += *drawing == '/';
    }
}

void clusters_on_tile_corners(void **state) {
    static const struct {
        unsigned dims;
        const char *rule;
        uint64_t side, cells, steps[4];
    } cases[] = {
        {2, "B3/S23", 20, 170, {1, 8, 21, 7}},       {2, "B1/S1", 1, 1, {8, 8, 17, 3}},
        {2, "B3678/S34678", 18, 260, {9, 16, 5, 8}}, {3, "B1/S", 1, 1, {1, 2, 3, 1}},
        {3, "B3/S23", 6, 40, {1, 2, 1, 2}},          {3, "B6-9/S5-12", 6, 130, {2, 1, 3, 1}},
        {3, "B13-19/S12-26", 8, 900, {1, 1, 2, 1}},  {4, "B3/S23", 3, 9, {1, 1, 1, 0}},
    };
    /* 96 is a multiple of every tile's sides. */
    static const int64_t corners[][4] = {{0, 0, 0, 0}, {-96, 96, -96, 96}, {96, -96, 3, 0}, {200, -192, 96, 3}};
    uint64_t seed = 31;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct twin twin;
        if (!start_twin(state, cases[i].dims, cases[i].rule, &twin)) continue;
        for (size_t c = 0; c < COUNT_OF(corners); c++) {
            int64_t corner[4];
            for (size_t axis = 0; axis < 4; axis++)
                corner[axis] = corners[c][axis] - (int64_t)(cases[i].side + c % 2) / 2;
            twin_scatter(&twin, &seed, cases[i].cells, cases[i].side, corner);
        }
        for (size_t step = 0; step < 4; step++) twin_step(&twin, cases[i].steps[step]);
        assert_true(twin.oracle.count > 0);
        twin_free(&twin);
    }
}

void glider_wakes_sleepers(void **state) {
    for (unsigned dims = 2; dims <= 3; dims++) {
        struct twin twin = twin_new(context_of(state), dims, flat_rules[dims]);
        draw(&twin, -20, -20, ".#./..#/###");
        draw(&twin, -1, -1, "##/##");
        draw(&twin, 30, -1, "###");
        twin_step(&twin, 48);
        assert_int_equal(twin.oracle.count, 12 * (dims - 1));
        twin_step(&twin, 72);
        assert_int_not_equal(twin.oracle.count, 12 * (dims - 1));
        twin_free(&twin);
    }
}

void oscillators_in_uneven_slices(void **state) {
    static const char *const oscillators[] = {
        "###", /* blinker, period 2 */
        "..###...###../"
        "............./"
        "#....#.#....#/"
        "#....#.#....#/"
        "#....#.#....#/"
        "..###...###../"
        "............./"
        "..###...###../"
        "#....#.#....#/"
        "#....#.#....#/"
        "#....#.#....#/"
        "............./"
        "..###...###..",                             /* pulsar, 3 */
        "...##./..#..#/#..#.#/....#./#.##../.#....", /* mold, 4 */
        "###.../###.../###.../...###/...###/...###", /* figure eight, 8 */
    };
    static const uint64_t slices[] = {32, 1, 3, 3, 3, 3, 24, 2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6, 6, 43, 16, 8, 7};
    for (size_t i = 0; i < COUNT_OF(oscillators); i++) {
        struct twin twin = twin_new(context_of(state), 2, "B3/S23");
        draw(&twin, -3, -3, oscillators[i]);
        draw(&twin, 49, 48, oscillators[i]); /* only some phases reach the next tile */
        for (size_t slice = 0; slice < COUNT_OF(slices); slice++) twin_step(&twin, slices[slice]);
        twin_free(&twin);
    }
    struct twin twin = twin_new(context_of(state), 3, flat_rules[3]);
    draw(&twin, -1, 0, "###");
    for (uint64_t slice = 7; slice; slice--) twin_step(&twin, slice);
    twin_free(&twin);
}

void edits_beside_sleepers(void **state) {
    for (unsigned dims = 2; dims <= 3; dims++) {
        struct twin twin = twin_new(context_of(state), dims, flat_rules[dims]);
        draw(&twin, -1, -1, "##/##");
        draw(&twin, 95, 0, ".##./#..#/.##.");
        twin_step(&twin, 32);
        draw(&twin, 1, 1, "#");
        twin_step(&twin, 32);
        twin_clear(&twin, (int64_t[]){95, 0, -1}, (int64_t[]){95, 9, 0});
        twin_step(&twin, 24);
        twin_clear(&twin, (int64_t[]){-50, -50, -9}, (int64_t[]){50, 50, 9});
        draw(&twin, 47, 47, "###");
        twin_step(&twin, 33);
        twin_free(&twin);
    }
}

void tiles_outgrow_a_buffer(void **state) {
    ndlife_context *context = fresh_context(state);
    context->limits.buffer_bytes = 64 << 10; /* 64 tiles */
    struct twin twin = twin_new(context, 2, "B3/S23");
    for (int64_t i = 0; i < 60; i++) draw(&twin, 96 * i - 5, -5, ".#./..#/###");
    twin_step(&twin, 24); /* each glider comes to need four tiles */
    twin_step(&twin, 9);
    twin_free(&twin);
    ndlife_context_free(context);
}
