/* The parts of the clusters that have been analysed. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_MEMO_H
#define NDLIFE_ANALYSIS_OBJECTS_MEMO_H

#include "analysis/objects/period.h"

struct part {
    uint32_t object;      /* an index; NO_INDEX if it is unsettled */
    struct motion motion; /* whose box is counted from the cluster's corner */
};

struct parts {
    size_t count;
    const struct part *items;
    const uint32_t *of_cell;
};

/* Starts zeroed. */
struct memo {
    word_list entries;
    word_list slots; /* a hash table of places in `entries`, plus 1 */
    size_t count;
};

struct memo_key {
    const struct phase *phase;
    uint64_t variant; /* the rest of the question */
};

/* What these two give lasts until the memo next changes. */
bool memo_find(const struct memo *memo, struct memo_key key, struct parts *parts);
/* Replaces `parts` by the memo's own copy. */
ndlife_status memo_add(struct memo *memo, ndlife_context *context, struct memo_key key, struct parts *parts);
/* Leaves it empty, and ready for use. */
void memo_free(struct memo *memo, ndlife_context *context);

#endif
