/* Divides a phase into parts that evolve apart just as they do together, and never touch. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_SPLIT_H
#define NDLIFE_ANALYSIS_OBJECTS_SPLIT_H

#include "analysis/objects/partition.h"
#include "analysis/objects/period.h"

/* Scratch. An ancestor is a cell of the first phase. */
struct splitter {
    index_list ancestors, next_ancestors;
    share_list shares;
};

void splitter_free(struct splitter *splitter, ndlife_context *context);

/* Looks so many generations ahead. If `shift` is not null, they are a period, and each part must then be itself again.
 * `parents` gets the parts as sets of cells. */
ndlife_status split(struct splitter *splitter, struct stepper *stepper, const struct phase *start, uint32_t generations,
                    const int32_t *shift, index_list *parents);

#endif
