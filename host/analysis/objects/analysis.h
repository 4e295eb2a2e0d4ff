/* Finds the objects that one cluster is made of, and remembers the answer. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_ANALYSIS_H
#define NDLIFE_ANALYSIS_OBJECTS_ANALYSIS_H

#include "analysis/objects/code.h"
#include "analysis/objects/memo.h"
#include "analysis/objects/split.h"

struct analyser {
    struct stepper stepper;
    struct splitter splitter;
    struct coder coder;
    struct memo memo;
    struct tally objects; /* all that the memo's parts refer to */
};

/* It must start zeroed. Free it after a failure too. */
ndlife_status analyser_init(struct analyser *analyser, ndlife_context *context, const struct rule *rule,
                            uint64_t max_period);
void analyser_free(struct analyser *analyser);

/* The answer lasts until the next call. It has at most one unsettled part. If the cluster must repeat as a whole, and
 * does not, that is its only part. */
ndlife_status analyse(struct analyser *analyser, const struct phase *phase, bool must_repeat, struct parts *parts);

#endif
