/* The -o outputs of a run. Each is written under a temporary name, and all are committed together at the end. */
#ifndef NDLIFE_APPS_CLI_RECORDS_OUTPUTS_H
#define NDLIFE_APPS_CLI_RECORDS_OUTPUTS_H

#include "apps/cli/options/options.h"

/* Initialise the first two members, and zero the rest. */
struct outputs {
    ndlife_context *context;
    const struct options *options;
    ndlife_output *files[MOST_OUTPUTS]; /* null for a pipe whose reader has closed it */
    bool pipe_closed;
    bool take_frames; /* at least one is an animation */
};

/* Opens and checks the outputs, for a run from `start` up to `last_generation`. */
ndlife_status outputs_open(struct outputs *outputs, const ndlife_world *start, uint64_t last_generation);
/* Writes the final world to every output. */
ndlife_status outputs_write(struct outputs *outputs, ndlife_world *world);
ndlife_status outputs_commit(struct outputs *outputs);
/* Safe in a signal handler. */
void outputs_remove_temporaries(struct outputs *outputs);
void outputs_free(struct outputs *outputs);

/* Calls ndlife_output_add_frame or ndlife_output_rehearse on each output that takes frames. */
typedef ndlife_status output_fn(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max);
ndlife_status outputs_give_frame(struct outputs *outputs, ndlife_world *world, output_fn *give);
/* Starts a pre-pass on the outputs that need one. False if none does. */
bool outputs_begin_prepass(struct outputs *outputs);

/* Applies the picture options. Prints no error: the message is in the context. */
ndlife_status style_picture(ndlife_output *output, const struct options *options);

#endif
