/* One rank's part of a world. Between two orders it holds exactly the cells that the layout gives it.
 *
 * Every rank calls each function here at the same point, and gets the same status, unless it is marked as local. */
#ifndef NDLIFE_APPS_MPI_SLAB_H
#define NDLIFE_APPS_MPI_SLAB_H

#include "apps/mpi/layout.h"
#include "apps/mpi/team.h"

struct slab {
    struct team *team;
    struct slab *next;
    uint64_t name;
    ndlife_world *world;
    ndlife_status failed_add;      /* waits to be told */
    struct engine_location holder; /* of the fullest slab */

    /* The rest is the same on every rank. */
    struct layout *layout, *plan;
    uint64_t *populations, population;                   /* of each slab, and of all */
    uint64_t *balanced_populations, balanced_population; /* at the latest balancing */
    uint64_t age, balanced_age, next_period_test;        /* in generations stepped */
    uint64_t period;                                     /* after which the world is known to repeat, or 0 */
    bool touches_edge;                                   /* of int64, by the latest bounds */
    bool is_torn;                                        /* a failure left the slabs at odds, so the world is lost */
};

/* slab.c */
ndlife_status slab_new(struct team *team, uint64_t name, unsigned dims, unsigned range, const char *rule);
/* Local. */
struct slab *slab_called(const struct team *team, uint64_t name);
void slab_free(struct slab *slab);
ndlife_status slab_copy(struct slab *slab, struct slab *empty);
/* Tells the others the outcome of this rank's work, and the slab's population. */
ndlife_status slab_count(struct slab *slab, ndlife_status own);
/* Ends a round or a move: trims the slabs, counts them, and sees whether they all stand at one generation. */
ndlife_status slab_settle(struct slab *slab, ndlife_status own, uint64_t generations);
/* Notes which engine and device hold the most cells. */
void slab_find_holder(struct slab *slab);

enum query { QUERY_COUNT, QUERY_BOUNDS, QUERY_DIGEST };
struct answer {
    uint64_t sum; /* the count or the digest */
    struct box bounds;
};
ndlife_status slab_query(struct slab *slab, enum query query, struct box box, struct answer *answer);

/* trade.c. These give this rank's own status, and the caller sees that the ranks agree. */

/* Each rank gets from the others' slabs the cells that lie in its own slab of `layout`, widened by `halo`. */
ndlife_status slab_fetch(struct slab *slab, const struct layout *layout, uint64_t halo, uint64_t *bytes_sent);
/* Each rank gets all the cells beside the faces of int64. */
ndlife_status slab_fetch_faces(struct slab *slab, uint64_t *bytes_sent);
/* Local: kills what lies outside the slab. */
ndlife_status slab_trim(struct slab *slab);

/* balance.c */

/* Whether the populations have changed enough since the latest balancing to call for another. */
bool slab_has_drifted(const struct slab *slab);
/* Moves the edges to where the work is. A failure leaves them where they were. */
ndlife_status slab_balance(struct slab *slab);
/* An empty world takes its layout from a sample of the soup. */
ndlife_status slab_add_soup(struct slab *slab, const struct soup *soup);

/* rounds.c */
ndlife_status slab_step(struct slab *slab, uint64_t generations, uint64_t horizon);

#endif
