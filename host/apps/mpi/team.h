/* One rank's view of all the ranks, and how they agree on an outcome. */
#ifndef NDLIFE_APPS_MPI_TEAM_H
#define NDLIFE_APPS_MPI_TEAM_H

#include "apps/mpi/link.h"
#include "engines/engine.h"

/* What each rank tells all the others at the end of a piece of work. */
struct news {
    ndlife_status status;
    int signal;
    bool is_unsound, repeats;
    uint64_t population, generations;
};

/* What one rank has done, for --profile. */
struct tally {
    struct link link;
    struct engine_location holder;
    unsigned threads, axis;
    uint64_t memory_cap, peak_resident_bytes;
    uint64_t generations, trades, halo_bytes; /* bytes are those sent */
    uint64_t moves, moved_bytes;
};

struct team {
    struct link link;
    ndlife_context *front;   /* the program's, which gets the messages; on rank 0 it has the whole worlds */
    ndlife_context *context; /* the slabs' */
    bool is_configured;
    struct slab *slabs;     /* one for each world */
    struct outlet *outlets; /* one for each open cursor */
    uint64_t names_given;   /* by rank 0, to both */
    struct order *order;    /* the one being carried out */
    struct news *news;      /* the latest, from each rank */
    bool is_interrupted;    /* some rank has had a signal */
    struct tally tally;
};

/* Every rank calls this, with a failure's message in the slabs' context. All get the same status back, and the message
 * of the first rank that failed, in the front context. */
ndlife_status team_exchange_news(struct team *team, struct news own);
ndlife_status team_agree(struct team *team, ndlife_status own);

/* A rank's failure: to be sent, or kept while mending it may leave other messages. */
struct cause {
    ndlife_status status;
    struct link link;
    char message[sizeof((ndlife_context *)0)->message];
};
struct cause team_note_cause(const struct team *team, ndlife_status status);
ndlife_status team_restore_cause(struct team *team, const struct cause *cause);
/* Leaves the message in the front context, with the rank that it came from. */
ndlife_status team_blame(struct team *team, const struct cause *cause);

/* Lets the slabs pass their memory cap by half, if the machine has that much, for work that saves the world. */
void team_lift_cap(struct team *team);

#endif
