/* Cells that never touch may still need each other: a site stays empty because it sees too many, or the wrong ones.
 * This joins sets of cells until none would give birth there by itself. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_PARTITION_H
#define NDLIFE_ANALYSIS_OBJECTS_PARTITION_H

#include "analysis/objects/phase.h"

/* What one set adds to the sum of such a site. The shares of a site follow each other. */
struct share {
    uint32_t member, weight;
    bool is_last;
};
typedef LIST(struct share) share_list;

/* Leaves two sets or more if it can find a way, though each of them may have a partition of its own. */
ndlife_status partition(const struct space *space, const share_list *shares, index_list *parents);

#endif
