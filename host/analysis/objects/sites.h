/* Steps a phase under any rule, by adding each live cell's weight to the sites that see it. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_SITES_H
#define NDLIFE_ANALYSIS_OBJECTS_SITES_H

#include "analysis/objects/phase.h"

/* From a cell to a site that it affects. The weight is 1, or under a table the cell's bit in the site's arrangement. */
struct influence {
    uint64_t step;
    uint32_t weight;
};

/* The cells that affect a site, its own among them, are a chain of links. */
struct site {
    uint64_t cell; /* with the state that it has now */
    uint32_t sum, first_link;
};

struct link {
    uint32_t cell, weight, next;
};

struct sites {
    LIST(struct influence) influences; /* the first is the cell's own, and each includes a move by the range */
    LIST(struct site) all;
    LIST(struct link) links;
    index_list slots;
    struct frame frame; /* of the sites' cells */
};

ndlife_status sites_init(struct sites *sites, const struct space *space);
void sites_free(struct sites *sites, const struct space *space);

/* Whether a table ever depends on the neighbour at this offset. */
bool table_depends_on(const struct rule *rule, int x, int y);
static inline unsigned arrangement_bit(int x, int y) {
    return 1U << (4 - 3 * y - x);
}

static inline unsigned state_after(const struct rule *rule, unsigned state, bool lives) {
    if (state <= 1 && lives) return 1;
    return state && state <= rule->dying_states ? state + 1 : 0;
}

static inline unsigned site_next_state(const struct rule *rule, unsigned state, uint32_t sum) {
    return state_after(rule, state,
                       rule->has_table ? rule_table_holds(rule, sum | (state ? ARRANGEMENT_CENTRE : 0))
                                       : count_set_holds(state ? &rule->survival : &rule->birth, sum));
}

/* Finds the sites that the phase affects, and their links if asked. */
ndlife_status sites_fill(struct sites *sites, const struct space *space, const struct phase *phase, bool with_links);
ndlife_status sites_next_phase(const struct sites *sites, struct space *space, struct phase *next);

/* Whether a step reaches a wall, or goes round a torus. */
bool phase_meets_edge(const struct space *space, const struct phase *phase);

#endif
