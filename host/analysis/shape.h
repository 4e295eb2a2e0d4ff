/* What suggests that a world repeats an earlier generation, and what confirms it. */
#ifndef NDLIFE_ANALYSIS_SHAPE_H
#define NDLIFE_ANALYSIS_SHAPE_H

#include "base/context.h"

/* A world's size in cells or classes, and a hash that no shift changes, if the grid allows that shift. */
struct shape {
    uint64_t size, hash;
};

struct match {
    bool is_copy; /* the later world is the earlier one, moved by `shift` */
    bool has_moved;
    int64_t shift[NDLIFE_MAX_DIMS];
};

#endif
