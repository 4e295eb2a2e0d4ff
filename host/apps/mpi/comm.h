/* Messages between ranks. MPI's own waits spin, which would take a core from the rank that is being waited for, so
 * these yield and then sleep. A failure of MPI itself ends the whole job. */
#ifndef NDLIFE_APPS_MPI_COMM_H
#define NDLIFE_APPS_MPI_COMM_H

#include "ndlife.h"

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

/* A message to or from another rank, of at most INT_MAX bytes. */
struct comm_message {
    void *data;
    uint64_t bytes;
};

/* Messages on their way, while the rank does other work. */
struct comm_transfer;
/* Null if memory is short. Free it with memory_free. */
struct comm_transfer *comm_transfer_new(ndlife_context *context, unsigned ranks);
/* Takes a message to each rank and one from each, and skips those that are empty. */
void comm_transfer_start(struct comm_transfer *transfer, const struct comm_message *out, const struct comm_message *in);
/* Moves the messages on, for at most about so long. Says whether all have gone and come. */
bool comm_transfer_wait(struct comm_transfer *transfer, double seconds);

/* Every rank calls these. */
void comm_broadcast(unsigned from, void *data, size_t bytes);
/* `all` gets `bytes` from each rank, in order. */
void comm_all_gather(const void *own, size_t bytes, void *all);
/* Sends each rank its own one of the values, and replaces that by the one from it. */
void comm_all_to_all(uint64_t *values);
/* Adds the other ranks' values to those of rank 0. */
void comm_sum(unsigned rank, uint64_t *values, size_t count);

#endif
