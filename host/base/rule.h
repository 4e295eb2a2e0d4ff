/* A two-state outer-totalistic rule. */
#ifndef NDLIFE_BASE_RULE_H
#define NDLIFE_BASE_RULE_H

#include "base/context.h"

/* Each is symmetric about the cell. */
enum neighbourhood {
    MOORE,       /* a box, */
    VON_NEUMANN, /* a diamond */
    DISC,        /* and a ball, of any range in any dimension */
    HEXAGONAL,   /* range 1 in 2D */
    CORNERS,     /* range 1 in 3D, as are the next two */
    EDGES,
    HEXAHEDRAL,
};

enum { RULE_MAX_RANGE = 1000000, RULE_MAX_NEIGHBOURS = (1 << 24) - 1 };

/* Neighbour counts, as inclusive intervals that ascend and do not touch. */
struct count_set {
    size_t length;
    struct interval {
        uint64_t low, high;
    } * intervals;
};

/* Counts never include the cell itself, and birth never holds 0. */
struct rule {
    unsigned dims;
    enum neighbourhood neighbourhood;
    unsigned range;
    struct count_set birth, survival;
};

bool count_set_holds(const struct count_set *set, uint64_t count);
/* The largest count in either set; 0 if both are empty. */
uint64_t rule_largest_count(const struct rule *rule);
/* Saturates at UINT64_MAX, which a disc does as soon as it passes RULE_MAX_NEIGHBOURS. */
uint64_t rule_neighbours(const struct rule *rule);

/* Visits the offset of each neighbour and of the cell itself, sorted by last axis first. */
typedef void offset_fn(void *user, const int64_t *offset);
void rule_visit_offsets(const struct rule *rule, offset_fn *visit, void *user);

#endif
