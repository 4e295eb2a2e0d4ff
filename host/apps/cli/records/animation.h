/* Which generations of a run become frames, for the outputs that take frames. */
#ifndef NDLIFE_APPS_CLI_RECORDS_ANIMATION_H
#define NDLIFE_APPS_CLI_RECORDS_ANIMATION_H

#include "apps/cli/records/outputs.h"

/* Initialise the first member, and zero the rest. */
struct animation {
    struct outputs *outputs;
    uint64_t first, generations;
    uint64_t every;      /* generations between frames; 0 unless an output takes frames */
    ndlife_world *start; /* with --resume, a copy from which to draw the frames before the checkpoint */
};

/* Chooses the spacing of frames, for a run of so many generations from this start. Open the outputs first. */
ndlife_status animation_plan(struct animation *animation, ndlife_world *start, uint64_t generations);
/* Runs the pre-passes, in which a copy of the world is stepped to find a view that fits every frame. For a resumed
 * world it then draws the earlier frames. */
ndlife_status animation_prepare(struct animation *animation, ndlife_world *world);
/* The generations from this world to the next frame. */
uint64_t animation_next_frame(const struct animation *animation, const ndlife_world *world);
/* Adds a frame if one is due. The last frame comes from outputs_write instead. */
ndlife_status animation_record(struct animation *animation, ndlife_world *world);
void animation_free(struct animation *animation);

#endif
