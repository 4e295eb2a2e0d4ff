/* One rank's view of all the ranks, and how they agree on an outcome. */
#ifndef NDLIFE_APPS_MPI_SESSION_H
#define NDLIFE_APPS_MPI_SESSION_H

#include "apps/mpi/comm.h"
#include "engines/engine.h"

/* The numbers in a message of strips to or from rank 0. */
enum { MESSAGE_NUMBERS = 8192 };

static inline size_t message_strips(unsigned dims) {
    return MESSAGE_NUMBERS / (dims + 1);
}

static inline size_t strip_bytes(unsigned dims) {
    return (dims + 1) * sizeof(int64_t);
}

/* What each rank tells all the others at the end of a piece of work. */
struct rank_status {
    ndlife_status status;
    int signal;
    bool is_damaged, repeats;
    uint64_t population, generations;
};

/* What one rank has done, for --profile. */
struct rank_profile {
    struct comm comm;
    struct engine_location location;
    unsigned threads, axis;
    uint64_t memory_cap, peak_resident_bytes;
    uint64_t generations, exchanges, halo_bytes; /* bytes are those sent */
    uint64_t overlaps;                           /* rounds whose interior stepped before the halos came */
    uint64_t moves, moved_bytes;
};

struct session {
    struct comm comm;
    ndlife_context *front;   /* the program's context, which gets the error messages */
    ndlife_context *context; /* the slabs' */
    bool is_configured;
    struct slab *slabs;                   /* one for each world */
    struct remote_cursor *remote_cursors; /* one for each open cursor */
    struct shared_search *search;         /* while one is open */
    uint64_t last_id;                     /* rank 0 numbers slabs and cursors */
    struct rank_command *command;         /* the one being executed */
    struct rank_status *statuses;         /* the latest, from each rank */
    bool is_interrupted;                  /* some rank has had a signal */
    struct rank_profile profile;
};

/* Every rank calls this, with a failure's message in the slabs' context. All get the same status back, and the message
 * of the first rank that failed, in the front context. */
ndlife_status session_share_status(struct session *session, struct rank_status own);
ndlife_status session_agree(struct session *session, ndlife_status own);

/* A copy of a rank's failure, to send to another rank or to keep while recovery overwrites the message. */
struct rank_failure {
    ndlife_status status;
    struct comm comm;
    char message[sizeof((ndlife_context *)0)->message];
};
struct rank_failure session_note_failure(const struct session *session, ndlife_status status);
ndlife_status session_restore_failure(struct session *session, const struct rank_failure *failure);
/* Leaves the message in the front context, with the rank that it came from. */
ndlife_status session_report_failure(struct session *session, const struct rank_failure *failure);

/* Lets the slabs exceed their memory cap by half, if the machine has that much, so that the world can be saved. */
void session_lift_cap(struct session *session);

#endif
