/* Each rank's part of a cursor over the whole world. Rank 0 fetches its strips a message at a time. */
#ifndef NDLIFE_APPS_MPI_REMOTE_CURSOR_H
#define NDLIFE_APPS_MPI_REMOTE_CURSOR_H

#include "apps/mpi/slab.h"

/* The numbers in one of its strips. Under a rule with dying states, the last is the state. */
static inline size_t cursor_strip_width(const struct slab *slab) {
    return slab->layout->dims + (ndlife_world_states(slab->world) > 2 ? 2 : 1);
}

struct cursor_message {
    ndlife_status status;
    size_t count; /* of strips; 0 at the end */
    union {
        int64_t strips[MESSAGE_NUMBERS];
        struct rank_failure failure;
    };
};

/* Every rank calls the first together. The other three are local. */
ndlife_status remote_cursor_open(struct slab *slab, uint64_t id, const struct box *box);
void remote_cursor_fill(struct session *session, uint64_t id, struct cursor_message *message);
/* Sends rank 0 the next message. */
void remote_cursor_send(struct session *session, uint64_t id);
void remote_cursor_close(struct session *session, uint64_t id);

#endif
