/* The outputs of a run: how they are opened and styled, and the frames that animations take on the way. */
#ifndef NDLIFE_APPS_CLI_COMMANDS_ANIMATION_H
#define NDLIFE_APPS_CLI_COMMANDS_ANIMATION_H

#include "apps/cli/options/options.h"

/* Starts with its first two members set. All of its functions complain. */
struct film {
    ndlife_context *context;
    const struct options *options;
    ndlife_output *outputs[MOST_OUTPUTS]; /* null once the reader has left */
    bool pipe_closed;

    uint64_t first, generations;
    uint64_t every;      /* 0 unless an output takes frames */
    ndlife_world *start; /* kept while a checkpoint may take its place */
};

/* For a run of so many generations from this start. */
ndlife_status film_open(struct film *film, ndlife_world *start, uint64_t generations);
/* Rehearses the run, and draws the frames that lie before a resumed world. */
ndlife_status film_prepare(struct film *film, ndlife_world *world);
/* The generations from this world to the next frame. */
uint64_t film_next_frame(const struct film *film, const ndlife_world *world);
/* Adds a frame if one is due, short of the last. */
ndlife_status film_record(struct film *film, ndlife_world *world);
/* Gives the final world to every output. */
ndlife_status film_finish(struct film *film, ndlife_world *world);
ndlife_status film_commit(struct film *film);
/* Safe in a signal handler. */
void film_remove_temporaries(struct film *film);
void film_free(struct film *film);

#endif
