/* Splits a list of cells into objects, and names them. A classifier needs neither a world nor the pool, so each thread
 * can have one. It remembers the shapes that it has met, in bounded memory; its answers never depend on that. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_CLASSIFIER_H
#define NDLIFE_ANALYSIS_OBJECTS_CLASSIFIER_H

#include "analysis/objects/names.h"
#include "analysis/objects/tally.h"
#include "base/watch.h"

enum { CLASSIFIER_MAX_CELLS = 1 << 30 };

struct classifier;

/* The rule must outlast it. A `max_period` of 0 is the default. More than OBJECT_MAX_DIMS dimensions are refused, and
 * so is a grid that is not plain. */
ndlife_status classifier_new(ndlife_context *context, const struct rule *rule, uint64_t max_period,
                             struct classifier **classifier);
void classifier_free(struct classifier *classifier);
/* For one that is not used in a task: lets it share a long list of cells among the pool's threads. */
void classifier_use_pool(struct classifier *classifier);

/* An object, or a cluster that does not repeat. */
struct piece {
    const ndlife_object *object;    /* null if unsettled; its count and seed are 0 */
    int32_t shift[OBJECT_MAX_DIMS]; /* in one period, as it lies */
};

/* Lasts until the classifier's next use. */
struct separation {
    const struct piece *pieces;
    size_t count, unsettled;       /* of all pieces, and of those with no object */
    const uint32_t *piece_of_cell; /* an index for each cell that was given */
};

/* The cells are distinct, within the rule's grid, and in any order, though output order is fastest. Null states are all
 * live. The watch may be null. A cluster is settled only if it returns to the very shape that it has now. Spaceships
 * are not followed beyond one period, so one that will hit something later still counts. */
ndlife_status classifier_separate(struct classifier *classifier, const int64_t *cells, const uint8_t *states,
                                  size_t count, struct watch *watch, struct separation *separation);

/* Adds one for each piece that is an object. */
ndlife_status separation_tally(const struct separation *separation, uint64_t seed, struct tally *tally);

#endif
