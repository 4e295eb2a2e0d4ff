/* --checkpoint, --checkpoint-every and --resume. Without --checkpoint these functions only step. */
#ifndef NDLIFE_APPS_CLI_RECORDS_CHECKPOINT_H
#define NDLIFE_APPS_CLI_RECORDS_CHECKPOINT_H

#include "apps/cli/options/options.h"

/* Initialise the first two members, and zero the rest. */
struct checkpoint {
    ndlife_context *context;
    const struct options *options;
    ndlife_checkpoint *file; /* for the caller to free */
    bool is_input;
    enum { UNTRIED, SAVED, FAILED } last_save;
};

/* Makes the checks that need no world, so that they come before a long load. */
ndlife_status checkpoint_check(struct checkpoint *checkpoint);
/* With --resume, this may replace the start by the saved world. */
ndlife_status checkpoint_open(struct checkpoint *checkpoint, ndlife_world **world);
/* Prints no error: the message is in the context. */
ndlife_status checkpoint_step(const struct checkpoint *checkpoint, ndlife_world *world, uint64_t generations);
/* Makes the run's last save, unless it has been attempted already. */
void checkpoint_save(struct checkpoint *checkpoint, ndlife_world *world);
/* For a failed run whose last save succeeded: prints where that is, and how to reach the generation `until` from it. */
void checkpoint_advise(const struct checkpoint *checkpoint, ndlife_world *world, ndlife_status failure, uint64_t until);

#endif
