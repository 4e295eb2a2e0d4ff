/* A world and an oracle that are given the same orders, and must agree. */
#ifndef NDLIFE_TESTS_TWIN_H
#define NDLIFE_TESTS_TWIN_H

#include "base/box.h"
#include "support/check.h"
#include "support/oracle.h"

/* A null shape leaves it to the device. */
ndlife_context *context_for(const char *engine, const char *kernel_shape);

/* The cursor gives exactly the oracle's cells, in order. Frees the cursor. */
void assert_cursor_matches(ndlife_context *context, ndlife_cursor *cursor, const struct oracle *oracle);
/* Cells in order, population, bounds and digest. */
void assert_world_matches(ndlife_context *context, ndlife_world *world, const struct oracle *oracle);

struct twin {
    ndlife_context *context;
    ndlife_world *world;
    struct oracle oracle;
};

/* The rule must outlive the twin. */
struct twin twin_new(ndlife_context *context, unsigned dims, const char *rule);
void twin_free(struct twin *twin);

void twin_add(struct twin *twin, const int64_t *cells, size_t count);
void twin_add_states(struct twin *twin, const int64_t *cells, const uint8_t *states, size_t count);
/* Random cells, with repeats and in no order, in a cube. A null corner is the origin. */
void twin_scatter(struct twin *twin, uint64_t *seed, size_t count, uint64_t side, const int64_t *corner);
void twin_add_soup(struct twin *twin, const struct soup_recipe *soup, const int64_t *min, const int64_t *max);
void twin_clear(struct twin *twin, const int64_t *min, const int64_t *max);
/* The box must not be empty. */
void assert_density_matches(struct twin *twin, const struct box *box, const uint64_t *sides);
/* Every query and read of a box. The seed picks the bins of a density grid. */
void assert_box_matches(struct twin *twin, const int64_t *min, const int64_t *max, uint64_t *seed);
/* Steps both in one call, and compares them. */
void twin_step(struct twin *twin, uint64_t generations);
/* Steps the oracle to the generation at which the world has stopped, and compares them. */
void twin_catch_up(struct twin *twin, uint64_t oracle_generation);

#endif
