/* The world that the viewer steers: playing it at a speed, going back to its start, and replacing it. It runs whether
 * or not a browser looks on. A function that fails leaves its message in the context, and the world as it was. */
#ifndef NDLIFE_APPS_CLI_VIEW_PLAYER_H
#define NDLIFE_APPS_CLI_VIEW_PLAYER_H

#include "apps/cli/records/population_plot.h"
#include "apps/cli/view/request.h"
#include "util/label.h"

/* Starts zeroed. */
struct player {
    ndlife_context *context;
    ndlife_world *world;
    ndlife_world *start; /* a copy from before the first step; null until then, or if it had to make room */
    bool has_stepped;

    bool is_playing;
    double speed, due;             /* generations a second while it plays, and the time of the next one */
    uint64_t until;                /* if it is not playing, it steps to this generation as fast as it can */
    uint64_t batch;                /* the most generations between two chances for a request */
    double deadline;               /* the time at which the present work is cancelled; 0 for never */
    const struct request *request; /* the one being answered, if its work is to end when its client goes */

    /* Each count tells the page that something is new: the cells, the whole world, or the notice. */
    uint64_t changes, worlds, notices;
    struct label notice; /* the latest warning, or why it stopped */
    struct population_plot history;
};

/* It takes over the context's warnings and cancellation, until it is closed. */
void player_open(struct player *player, ndlife_context *context, double speed);
void player_close(struct player *player);

/* Takes over the world, even on failure, as a new start. */
ndlife_status player_load(struct player *player, ndlife_world *world);
/* Dying cells in states that the rule lacks are dropped. */
ndlife_status player_set_rule(struct player *player, const char *rule);
ndlife_status player_set_cell(struct player *player, const int64_t *cell, bool is_alive);
/* The start gets the present rule, if its cells can have that. */
ndlife_status player_rewind(struct player *player);

void player_play(struct player *player);
/* Ends playing, and adds to the generations that are still to be stepped. */
void player_step(struct player *player, uint64_t generations);
void player_pause(struct player *player);

/* Seconds until there is stepping to do; infinite if there is none. */
double player_idle_time(const struct player *player);
/* Steps one batch. A failure pauses the player, and becomes its notice. */
void player_advance(struct player *player);

#endif
