/* Runs the soups of a range of seeds, each until its fate is known, and counts the objects in their ash. The result
 * depends only on the settings and the seeds. docs/objects.md defines the fates. */
#ifndef NDLIFE_ANALYSIS_SEARCH_BATCH_H
#define NDLIFE_ANALYSIS_SEARCH_BATCH_H

#include "analysis/search/settings.h"
#include "base/strips.h"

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

#endif
