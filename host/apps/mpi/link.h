/* Messages between ranks. MPI's own waits spin, which would take a core from the rank that is being waited for, so
 * these yield and then sleep. A failure of MPI itself ends the whole job. */
#ifndef NDLIFE_APPS_MPI_LINK_H
#define NDLIFE_APPS_MPI_LINK_H

#include <stddef.h>

struct link {
    unsigned rank, ranks;
    unsigned rank_on_host, ranks_on_host;
    unsigned cores; /* this rank's share of those that it may run on */
    char host[64];
};

/* Ends all ranks, with one message, if MPI does not allow them threads. */
struct link link_open(int *argc, char ***argv);
void link_close(void);
/* Ends all ranks, for when this one cannot even tell the others. */
_Noreturn void link_abort(const char *message);

void link_send(unsigned to, const void *data, size_t bytes);
/* Gives the size of the message. */
size_t link_receive(unsigned from, void *data, size_t capacity);

/* Every rank calls these. */
void link_broadcast(unsigned from, void *data, size_t bytes);
/* `all` gets `bytes` from each rank, in order. */
void link_share(const void *own, size_t bytes, void *all);

#endif
