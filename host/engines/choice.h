/* The choice among engines, from their own estimates. It has no side effects. */
#ifndef NDLIFE_ENGINES_CHOICE_H
#define NDLIFE_ENGINES_CHOICE_H

#include "engines/engine.h"

struct engine_option {
    const struct engine_type *type;
    double blocks;    /* that the cells would fill, if the engine has `block_sides` */
    bool holds_cells; /* already, so it has no set-up and is known to fit */
};

/* What the choice goes by, in order of weight. */
struct verdict {
    bool is_possible;
    bool is_hopeless; /* one generation would take over an hour */
    bool fits;        /* in the memory, with room to grow */
    double seconds, bytes;
};

struct verdict judge_option(const struct job *job, const struct engine_option *option, double memory);
/* The fastest option that fits, or else the leanest. Null if none can hold the cells. */
const struct engine_option *choose_engine(const struct job *job, const struct engine_option *options, size_t count,
                                          double memory);

#endif
