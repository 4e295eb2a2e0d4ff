/* The conformance suite: the same cases for every engine, through the public API, against the oracle. */
#ifndef NDLIFE_TESTS_CONFORMANCE_SUITE_H
#define NDLIFE_TESTS_CONFORMANCE_SUITE_H

#include "base/context.h"
#include "support/twin.h"

enum {
    REFUSES_NOTHING = 0,
    REFUSES_1D = 1,
    REFUSES_VON_NEUMANN = 2, /* and the hexagonal neighbourhood */
    REFUSES_SOLID_4D = 4,
    REFUSES_STATES = 8,
    REFUSES_TABLES = 16,
    REFUSES_GRIDS = 32,
    REFUSES_VON_NEUMANN_FROM_4D = 64,
    REFUSES_FROM_5D = 128,
};

struct configuration {
    const char *name, *engine, *kernel_shape, *simd;
    const char *device; /* part of a name; the row is skipped without it */
    struct test_limits limits;
    unsigned refuses;
};

/* What each case gets as its state. The context is shared, since a new one builds its kernels again. */
struct suite {
    const struct configuration *configuration;
    ndlife_context *context;
    unsigned cases_run;
};

static inline ndlife_context *context_of(void **state) {
    return ((struct suite *)*state)->context;
}

/* For limits that are read as the device or the threads start. */
ndlife_context *fresh_context(void **state);
/* False, after asserting the refusal, if the engine does not run such worlds. */
bool start_twin(void **state, unsigned dims, const char *rule, struct twin *twin);
/* Conway's glider, heading for higher coordinates or for lower ones, with two layers on each further axis. */
void add_glider(struct twin *twin, int64_t x, int64_t y, int heading);

/* rules.c */
/* Each count is in with a chance of one in three. */
void random_rule(uint64_t *seed, unsigned dims, bool is_moore, char *rule);
void random_soups_and_rules(void **state);
void few_cells_in_many_dimensions(void **state);
void lonely_cells_survive_under_s0(void **state);
void counts_above_a_byte(void **state);
void known_populations(void **state);
void known_objects(void **state);

/* grids.c */
void dying_states(void **state);
void tables(void **state);
void tori_and_walls(void **state);
void skewed_grids(void **state);
void gliders_round_a_torus(void **state);
void states_far_apart_and_in_tiny_ranges(void **state);
void cancellation_on_a_torus_leaves_the_world_whole(void **state);
void a_tube_ends_at_the_edge(void **state);
void grids_are_joined_as_in_golly(void **state);

/* space.c */
void far_apart_clusters(void **state);
void gliders_cross_a_shrunken_gap(void **state);
void still_lifes_on_the_edges(void **state);
void glider_stops_at_the_edge(void **state);
void keys_widen_in_mid_run(void **state);
void keys_narrow_in_mid_run(void **state);
void windows(void **state);

/* queries.c */
void soups_of_every_shape(void **state);
void queries_of_boxes(void **state);
void density_grids(void **state);

/* tiles.c */
void clusters_on_tile_corners(void **state);
void glider_wakes_sleepers(void **state);
void oscillators_in_uneven_slices(void **state);
void edits_beside_sleepers(void **state);
void tiles_outgrow_a_buffer(void **state);

/* lifecycle.c */
/* A cancel function, which takes an unsigned. */
bool count_down(void *calls_left);
void empty_start(void **state);
void extinction(void **state);
void add_and_clear_between_steps(void **state);
void tiny_ranges(void **state);
void small_buffers(void **state);
void thread_counts(void **state);
void exhausted_memory_leaves_the_world_whole(void **state);
void cancellation_leaves_the_world_whole(void **state);

#endif
