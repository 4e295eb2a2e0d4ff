/* --checkpoint, --checkpoint-every and --resume. Without --checkpoint these functions only step. */
#ifndef NDLIFE_APPS_CLI_RECORDS_CHECKPOINT_H
#define NDLIFE_APPS_CLI_RECORDS_CHECKPOINT_H

#include "apps/cli/options/options.h"

/* Starts with its first two members set. */
struct checkpoint {
    ndlife_context *context;
    const struct options *options;
    ndlife_checkpoint *file; /* for the caller to free */
    bool is_input;
    enum { UNTRIED, SAVED, FAILED } last_save;
};

/* What can be refused before the start is made. */
ndlife_status checkpoint_check(struct checkpoint *checkpoint);
/* With --resume, this may replace the start by the saved world. */
ndlife_status checkpoint_open(struct checkpoint *checkpoint, ndlife_world **world);
/* Returns the library's status, unexplained. */
ndlife_status checkpoint_step(const struct checkpoint *checkpoint, ndlife_world *world, uint64_t generations);
/* Makes the run's last save, unless that was tried. */
void checkpoint_save(struct checkpoint *checkpoint, ndlife_world *world);
/* For a run that failed after its last save: says where that is, and how to reach the generation `until` from it. */
void checkpoint_advise(const struct checkpoint *checkpoint, ndlife_world *world, ndlife_status failure, uint64_t until);

#endif
