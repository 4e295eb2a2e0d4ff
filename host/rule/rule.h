/* A rule: when cells are born and survive, how long they take to die, and the grid that they are on. */
#ifndef NDLIFE_RULE_RULE_H
#define NDLIFE_RULE_RULE_H

#include "rule/grid.h"

#include <math.h>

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

enum { RULE_MAX_RANGE = 1000000, RULE_MAX_NEIGHBOURS = (1 << 24) - 1, RULE_MAX_STATES = 256 };

/* The 3 x 3 cells around one in 2D, as 9 bits in reading order from the highest: (x - 1, y - 1) is 256, (x, y - 1) is
 * 128, the cell itself 16, and (x + 1, y + 1) is 1. */
enum { ARRANGEMENTS = 512, ARRANGEMENT_CENTRE = 16 };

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
    /* The states less two. State 1 is live, and only it counts as a neighbour. A live cell that does not survive passes
     * through states 2 to dying_states + 1, one a generation, and nothing is born there meanwhile. */
    unsigned dying_states;
    /* An isotropic or MAP rule is 2D, MOORE and of range 1, and its sets of counts are empty. Bit i % 64 of word i / 64
     * says whether arrangement i of live cells leaves its centre live; bit 0 is clear. It need not be symmetric. */
    bool has_table;
    uint64_t table[ARRANGEMENTS / 64];
    unsigned map_cells; /* if it was given as MAP, the cells of an arrangement that its form has (map.h); else 0 */
    struct grid grid;
};

static inline unsigned rule_states(const struct rule *rule) {
    return rule->dying_states + 2;
}

static inline bool rule_table_holds(const struct rule *rule, unsigned arrangement) {
    return rule->table[arrangement / 64] >> arrangement % 64 & 1;
}

static inline bool rule_is_bounded(const struct rule *rule) {
    return grid_is_bounded(&rule->grid);
}

/* What an engine may lack, as a set. */
enum rule_feature { RULE_DYING_STATES = 1, RULE_TABLE = 2, RULE_PLAIN_GRID = 4, RULE_SKEWED_GRID = 8 };
/* For an engine's `refusal`: names a feature of the rule that is not among `supported`; null if there is none. */
const char *rule_feature_refusal(const struct rule *rule, unsigned supported);

bool count_set_holds(const struct count_set *set, uint64_t count);
/* The largest count in either set; 0 if both are empty. */
uint64_t rule_largest_count(const struct rule *rule);
/* Saturates at UINT64_MAX, which a disc does as soon as it passes RULE_MAX_NEIGHBOURS. */
uint64_t rule_neighbours(const struct rule *rule);

/* The rows along x that a box, a diamond or a disc has. */
uint64_t rule_rows(const struct rule *rule);

/* Offsets are enumerated an axis at a time, with a remaining radius. A step along an axis reduces it by nothing in a
 * box, by the step's length in a diamond, and by its square in a disc. A disc holds the cells nearer than range +
 * 1/2. */
static inline int64_t rule_full_radius(const struct rule *rule) {
    return (int64_t)rule->range * (rule->neighbourhood == DISC ? rule->range + 1 : 1);
}

static inline int64_t rule_longest_step(const struct rule *rule, int64_t radius) {
    return rule->neighbourhood == DISC ? (int64_t)sqrt((double)radius) : radius;
}

/* Negative if the step leaves a diamond or a disc. */
static inline int64_t rule_radius_after(const struct rule *rule, int64_t radius, int64_t step) {
    if (rule->neighbourhood == DISC) return radius - step * step;
    return rule->neighbourhood == VON_NEUMANN ? radius - MAX(step, -step) : radius;
}

/* Visits the offset of each neighbour and of the cell itself, sorted by last axis first. It checks for cancellation. */
typedef ndlife_status offset_fn(void *user, const int64_t *offset);
ndlife_status rule_visit_offsets(ndlife_context *context, const struct rule *rule, offset_fn *visit, void *user);

#endif
