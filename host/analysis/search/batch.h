/* Runs the soups of a range of seeds, each until its fate is known, and counts the objects in their ash. The result
 * depends only on the settings and the seeds. docs/objects.md defines the fates. */
#ifndef NDLIFE_ANALYSIS_SEARCH_BATCH_H
#define NDLIFE_ANALYSIS_SEARCH_BATCH_H

#include "base/strips.h"
#include "rule/rule.h"

enum { SEARCH_MAX_DIMS = 6 };

struct batch_settings {
    const struct rule *rule;        /* must outlive the batch */
    uint64_t size[SEARCH_MAX_DIMS]; /* of a soup, on the first `axes` axes */
    unsigned axes;
    double density;
    const char *symmetry;      /* null is "C1"; see symmetry.h */
    uint64_t most_generations; /* a soup that runs longer is unsettled; 0 is the default */
    uint64_t most_population;  /* a soup that spreads with more cells has exploded; 0 is the default */
};

enum fate { FATE_DIED, FATE_SETTLED, FATE_UNSETTLED, FATE_EXPLODED, FATES };

/* Of the soups with one fate. All but the seed are sums, so results add up. */
struct fate_count {
    uint64_t soups, least_seed; /* the seed means nothing without a soup */
    uint64_t generations;       /* until the fate was known */
    uint64_t first_population, last_population;
};

/* Starts zeroed, but for the tally. */
struct batch_result {
    uint64_t soups; /* of all fates */
    struct fate_count fates[FATES];
    struct tally *tally; /* the caller's. It gains the ash of settled soups, and the spaceships that left any soup */
};

/* Called on the caller's thread a few times a second, when the result holds a whole prefix of the seeds. A failure
 * ends the run with that status. */
typedef ndlife_status batch_progress_fn(void *user, const struct batch_result *result);

/* Checks the settings, and runs nothing. The context's engine chooses between the threads and the OpenCL device. */
struct batch;
ndlife_status batch_new(ndlife_context *context, const struct batch_settings *settings, struct batch **batch);
/* Accepts a null pointer. */
void batch_free(struct batch *batch);

/* With the defaults filled in, and the symmetry's name in its regular form. */
const struct batch_settings *batch_settings(const struct batch *batch);
/* The device's name, or null if the soups run on the host's threads. */
const char *batch_device(const struct batch *batch);

/* Adds the soups of seeds `first` to `last`, inclusive, to the result. After a failure or a cancellation it has gained
 * those from `first` to just before `first` + the growth of result->soups, and no others. `progress` may be null. */
ndlife_status batch_run(struct batch *batch, uint64_t first, uint64_t last, struct batch_result *result,
                        batch_progress_fn *progress, void *user);

/* Hands over the cells with which the soup of a seed starts. */
ndlife_status batch_visit_soup(struct batch *batch, uint64_t seed, strips_fn *take, void *user);

void fate_count_add(struct fate_count *sum, const struct fate_count *count);

#endif
