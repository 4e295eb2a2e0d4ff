/* The 2^N N! rotations and reflections of the lattice about its origin. */
#ifndef NDLIFE_BASE_TURN_H
#define NDLIFE_BASE_TURN_H

#include "base/box.h"

/* New axis i is the old axis `from[i]`, negated or not. */
struct turn {
    uint8_t from[NDLIFE_MAX_DIMS];
    bool negates[NDLIFE_MAX_DIMS];
};

struct turn no_turn(void);
/* Reads "y,-x", which leaves the later axes alone. A null text is no turn. */
ndlife_status turn_parse(ndlife_context *context, const char *text, unsigned dims, struct turn *turn);

struct turn_text {
    char text[NDLIFE_MAX_DIMS * sizeof "-x63"];
};
struct turn_text turn_in_words(const struct turn *turn, unsigned dims);

/* A turn, and then a move. Cells are moved modulo 2^64; transform_box says whether that is exact. */
struct transform {
    unsigned dims;
    struct turn turn;
    int64_t offset[NDLIFE_MAX_DIMS];
};

/* A null pointer leaves the cells where they are. */
ndlife_status transform_parse(ndlife_context *context, const ndlife_transform *given, unsigned dims,
                              struct transform *transform);
/* Replaces a box by its image. Fails if that passes int64. */
ndlife_status transform_box(ndlife_context *context, const struct transform *transform, struct box *box);
/* Whether it does no more than turn the last so many axes among themselves. */
bool transform_stays_within(const struct transform *transform, unsigned last_axes);

#endif
