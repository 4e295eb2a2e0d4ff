/* Repeats on a torus, where a shift carries cells across the edges, and so changes their order and their bounds. */
#ifndef NDLIFE_ANALYSIS_TORUS_REPEAT_H
#define NDLIFE_ANALYSIS_TORUS_REPEAT_H

#include "analysis/shape.h"

/* Both are for a torus with no shift of its own, and list the cells in memory. */
ndlife_status torus_shape(ndlife_world *world, struct shape *shape);
/* Of the shifts that fit, it finds the shortest. */
ndlife_status torus_match(ndlife_world *earlier, ndlife_world *later, struct match *match);

#endif
