/* A two-state outer-totalistic rule. */
#ifndef NDLIFE_BASE_RULE_H
#define NDLIFE_BASE_RULE_H

#include "base/context.h"

enum neighbourhood { MOORE, VON_NEUMANN };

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
/* Saturates at UINT64_MAX. */
uint64_t rule_neighbours(const struct rule *rule);

#endif
