/* One rank's part of a world. Between two commands it holds exactly the cells that the layout gives it.
 *
 * Every rank calls each function here at the same point, and gets the same status, unless it is marked as local. */
#ifndef NDLIFE_APPS_MPI_SLAB_H
#define NDLIFE_APPS_MPI_SLAB_H

#include "apps/mpi/layout.h"
#include "apps/mpi/session.h"

struct slab {
    struct session *session;
    struct slab *next;
    uint64_t id;
    ndlife_world *world;
    ndlife_status failed_add;        /* not yet reported to rank 0 */
    struct engine_location location; /* of the fullest slab */

    /* The rest is the same on every rank. */
    struct layout *layout, *plan;
    uint64_t *populations, population;                   /* of each slab, and of all */
    uint64_t *balanced_populations, balanced_population; /* at the latest balancing */
    uint64_t age, balanced_age, next_period_test;        /* in generations stepped */
    uint64_t period;                                     /* after which the world is known to repeat, or 0 */
    bool touches_edge;                                   /* of int64, by the latest bounds */
    bool is_inconsistent; /* a failure left the slabs at different generations, so the world is lost */
};

ndlife_status slab_new(struct session *session, uint64_t id, unsigned dims, unsigned range, const char *rule);
/* Local. */
struct slab *slab_by_id(const struct session *session, uint64_t id);
void slab_free(struct slab *slab);
ndlife_status slab_copy(struct slab *slab, struct slab *empty);
/* Tells the others the outcome of this rank's work, and the slab's population. */
ndlife_status slab_count(struct slab *slab, ndlife_status own);
/* After a round or a move of the edges: removes the cells outside the slabs, counts the rest, and checks that all ranks
 * did the same number of generations. */
ndlife_status slab_trim_and_agree(struct slab *slab, ndlife_status own, uint64_t generations);
/* Notes which engine and device hold the most cells. */
void slab_share_location(struct slab *slab);

enum query { QUERY_COUNT, QUERY_BOUNDS, QUERY_DIGEST };
struct query_result {
    uint64_t sum; /* the count or the digest */
    struct box bounds;
};
ndlife_status slab_query(struct slab *slab, enum query query, struct box box, struct query_result *result);
/* Each rank bins its own cells, and rank 0 gets the sums in `totals`, which the others ignore. */
ndlife_status slab_density(struct slab *slab, const struct density_grid *grid, uint64_t *totals);
/* The same for the counts of states. */
ndlife_status slab_count_states(struct slab *slab, const struct box *box, uint64_t *totals);

#endif
