/* What every rank does in a round of a shared search. */
#ifndef NDLIFE_APPS_MPI_SEARCH_ROUND_H
#define NDLIFE_APPS_MPI_SEARCH_ROUND_H

#include "apps/mpi/session.h"

struct text {
    ndlife_context *context;
    char *bytes;
    size_t size;
};

/* What a rank did in a round. */
struct round_report {
    uint64_t soups, bytes;
    double seconds;
};

struct shared_search {
    ndlife_search *own; /* this rank's soups of the round */
    struct text text;   /* the same as JSON; on rank 0, that of each rank in turn */
    struct round_report *reports;
    ndlife_search *whole; /* on rank 0 */
    double *shares;       /* of each rank in the next round; on rank 0 */
};

/* Takes the settings from a search's JSON. */
ndlife_status shared_search_open(struct session *session, const char *json, size_t size);
/* Runs this rank's seeds, and merges those of all ranks into rank 0's whole search. */
ndlife_status shared_search_run(struct session *session, uint64_t first, uint64_t count);
void shared_search_close(struct session *session);

#endif
