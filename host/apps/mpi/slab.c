/* A slab's life cycle, and queries over all the slabs of a world. */
#include "apps/mpi/slab.h"

#include "base/memory.h"
#include "world/query.h"

#include <stdio.h>
#include <string.h>

struct slab *slab_by_id(const struct session *session, uint64_t id) {
    struct slab *slab = session->slabs;
    while (slab && slab->id != id) slab = slab->next;
    return slab;
}

void slab_free(struct slab *slab) {
    if (!slab) return;
    struct slab **entry = &slab->session->slabs;
    while (*entry != slab) entry = &(*entry)->next;
    *entry = slab->next;
    ndlife_context *context = slab->session->context;
    ndlife_world_free(slab->world);
    memory_free(context, slab->layout);
    memory_free(context, slab->plan);
    memory_free(context, slab->populations);
    memory_free(context, slab->balanced_populations);
    memory_free(context, slab);
}

static ndlife_status make(struct session *session, uint64_t id, unsigned dims, unsigned range, const char *rule) {
    ndlife_context *context = session->context;
    unsigned ranks = session->comm.ranks;
    struct slab *slab = memory_new(context, 1, sizeof *slab);
    if (!slab) return NDLIFE_OUT_OF_MEMORY;
    *slab = (struct slab){.session = session,
                          .next = session->slabs,
                          .id = id,
                          .layout = memory_new(context, 1, layout_bytes(ranks)),
                          .plan = memory_new(context, 1, layout_bytes(ranks)),
                          .populations = memory_new(context, ranks, sizeof(uint64_t)),
                          .balanced_populations = memory_new(context, ranks, sizeof(uint64_t))};
    session->slabs = slab;
    if (!slab->layout || !slab->plan || !slab->populations || !slab->balanced_populations) return NDLIFE_OUT_OF_MEMORY;
    layout_init(slab->layout, dims, range, ranks);
    return ndlife_world_new(context, dims, rule, &slab->world);
}

ndlife_status slab_new(struct session *session, uint64_t id, unsigned dims, unsigned range, const char *rule) {
    ndlife_status status = session_agree(session, make(session, id, dims, range, rule));
    if (status) slab_free(slab_by_id(session, id));
    return status;
}

ndlife_status slab_copy(struct slab *slab, struct slab *empty) {
    memcpy(empty->layout, slab->layout, layout_bytes(slab->layout->ranks));
    ndlife_world_free(empty->world);
    return session_agree(slab->session, ndlife_world_copy(slab->world, &empty->world));
}

static ndlife_status share_populations(struct slab *slab, struct rank_status own) {
    struct session *session = slab->session;
    ndlife_status status = session_share_status(session, own);
    slab->population = 0;
    for (unsigned rank = 0; rank < session->comm.ranks; rank++)
        slab->population += slab->populations[rank] = session->statuses[rank].population;
    return status;
}

ndlife_status slab_count(struct slab *slab, ndlife_status own) {
    struct rank_status state = {.status = own};
    if (!own) state.status = ndlife_world_population(slab->world, &state.population);
    return share_populations(slab, state);
}

static ndlife_status clear_between(struct slab *slab, int64_t min, int64_t max) {
    struct box box = whole_lattice;
    box.min[slab->layout->axis] = min;
    box.max[slab->layout->axis] = max;
    return ndlife_world_clear(slab->world, box.min, box.max);
}

/* Kills what lies outside the slab. */
static ndlife_status slab_trim(struct slab *slab) {
    struct box own = layout_slab(slab->layout, slab->session->comm.rank, 0);
    int64_t min = own.min[slab->layout->axis], max = own.max[slab->layout->axis];
    if (min > INT64_MIN) TRY(clear_between(slab, INT64_MIN, min - 1));
    return max < INT64_MAX ? clear_between(slab, max + 1, INT64_MAX) : NDLIFE_OK;
}

static ndlife_status trim_and_count(struct slab *slab, uint64_t *population) {
    TRY(slab_trim(slab));
    return ndlife_world_population(slab->world, population);
}

ndlife_status slab_trim_and_agree(struct slab *slab, ndlife_status own, uint64_t generations) {
    struct session *session = slab->session;
    struct rank_status state = {.generations = generations};
    struct rank_failure failure = session_note_failure(session, own);
    ndlife_status trimmed = trim_and_count(slab, &state.population);
    if (!own) failure = session_note_failure(session, trimmed);
    if (trimmed == NDLIFE_OUT_OF_MEMORY) {
        session_lift_cap(session);
        trimmed = trim_and_count(slab, &state.population);
    }
    state.is_damaged = trimmed || slab->is_inconsistent;
    state.status = session_restore_failure(session, &failure);
    ndlife_status status = share_populations(slab, state);
    for (unsigned rank = 0; rank < session->comm.ranks; rank++)
        slab->is_inconsistent |=
            session->statuses[rank].is_damaged || session->statuses[rank].generations != generations;
    return status;
}

void slab_share_location(struct slab *slab) {
    struct engine_location *own = &slab->session->profile.location;
    (void)snprintf(own->engine, sizeof own->engine, "%s", ndlife_world_engine(slab->world));
    (void)snprintf(own->device, sizeof own->device, "%s", ndlife_world_device(slab->world));
    (void)snprintf(own->device_type, sizeof own->device_type, "%s", ndlife_world_device_type(slab->world));
    unsigned fullest = 0;
    for (unsigned rank = 1; rank < slab->layout->ranks; rank++)
        if (slab->populations[rank] > slab->populations[fullest]) fullest = rank;
    slab->location = *own;
    comm_broadcast(fullest, &slab->location, sizeof slab->location);
}

static ndlife_status query_own(ndlife_world *world, enum query query, const struct box *box,
                               struct query_result *result) {
    *result = (struct query_result){.bounds = empty_box};
    if (query == QUERY_COUNT) return ndlife_world_count(world, box->min, box->max, &result->sum);
    return query == QUERY_BOUNDS ? world_bounds(world, box, &result->bounds) : world_digest(world, box, &result->sum);
}

ndlife_status slab_query(struct slab *slab, enum query query, struct box box, struct query_result *result) {
    struct session *session = slab->session;
    const struct layout *layout = slab->layout;
    TRY(session_agree(session, query_own(slab->world, query, &box, result)));
    if (session->comm.rank) comm_send(0, result, sizeof *result);
    for (unsigned rank = 1; !session->comm.rank && rank < layout->ranks; rank++) {
        struct query_result part;
        comm_receive(rank, &part, sizeof part);
        result->sum += part.sum;
        box_unite(&result->bounds, layout->dims, &part.bounds);
    }
    if (query != QUERY_BOUNDS || !box_covers(&box, layout->dims, &whole_lattice)) return NDLIFE_OK;
    comm_broadcast(0, result, sizeof *result);
    slab->touches_edge = false;
    for (unsigned axis = 0; axis < layout->dims; axis++)
        slab->touches_edge |= result->bounds.min[axis] < INT64_MIN + layout->range ||
                              result->bounds.max[axis] > INT64_MAX - layout->range;
    return NDLIFE_OK;
}

ndlife_status slab_density(struct slab *slab, const struct density_grid *grid, uint64_t *totals) {
    struct session *session = slab->session;
    unsigned rank = session->comm.rank;
    uint64_t *counts = rank ? memory_new(session->context, grid->bins, sizeof *counts) : totals;
    ndlife_status status =
        session_agree(session, counts ? ndlife_world_density(slab->world, grid->box.min, grid->box.max, grid->sides,
                                                             counts, grid->bins)
                                      : NDLIFE_OUT_OF_MEMORY);
    if (!status) comm_sum(rank, counts, grid->bins);
    if (rank) memory_free(session->context, counts);
    return status;
}

ndlife_status slab_count_states(struct slab *slab, const struct box *box, uint64_t *totals) {
    unsigned rank = slab->session->comm.rank;
    uint64_t own[NDLIFE_MAX_STATES], *counts = rank ? own : totals;
    TRY(session_agree(slab->session, ndlife_world_count_states(slab->world, box->min, box->max, counts)));
    comm_sum(rank, counts, ndlife_world_states(slab->world) - 1);
    return NDLIFE_OK;
}
