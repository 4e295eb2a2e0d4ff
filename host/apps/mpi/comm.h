/* Messages between ranks. MPI's own waits spin, which would take a core from the rank that is being waited for, so
 * these yield and then sleep. A failure of MPI itself ends the whole job. */
#ifndef NDLIFE_APPS_MPI_COMM_H
#define NDLIFE_APPS_MPI_COMM_H

#include <stddef.h>
#include <stdint.h>

struct comm {
    unsigned rank, ranks;
    unsigned rank_on_host, ranks_on_host;
    unsigned cores; /* this rank's share of those that it may run on */
    char host[64];
};

/* Ends all ranks, with one message, if MPI does not allow them threads. */
struct comm comm_open(int *argc, char ***argv);
void comm_close(void);
/* Ends all ranks, for when this one cannot even tell the others. */
_Noreturn void comm_abort(const char *message);

void comm_send(unsigned to, const void *data, size_t bytes);
/* Gives the size of the message. */
size_t comm_receive(unsigned from, void *data, size_t capacity);

/* Every rank calls these. */
void comm_broadcast(unsigned from, void *data, size_t bytes);
/* `all` gets `bytes` from each rank, in order. */
void comm_all_gather(const void *own, size_t bytes, void *all);
/* Adds the other ranks' values to those of rank 0. */
void comm_sum(unsigned rank, uint64_t *values, size_t count);

#endif
