/* A slab's life cycle, and questions about all the slabs of a world. */
#include "apps/mpi/slab.h"

#include "base/memory.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

struct slab *slab_called(const struct team *team, uint64_t name) {
    struct slab *slab = team->slabs;
    while (slab && slab->name != name) slab = slab->next;
    return slab;
}

void slab_free(struct slab *slab) {
    if (!slab) return;
    struct slab **link = &slab->team->slabs;
    while (*link != slab) link = &(*link)->next;
    *link = slab->next;
    ndlife_context *context = slab->team->context;
    ndlife_world_free(slab->world);
    memory_free(context, slab->layout);
    memory_free(context, slab->plan);
    memory_free(context, slab->populations);
    memory_free(context, slab->balanced_populations);
    memory_free(context, slab);
}

static ndlife_status make(struct team *team, uint64_t name, unsigned dims, unsigned range, const char *rule) {
    ndlife_context *context = team->context;
    unsigned ranks = team->link.ranks;
    struct slab *slab = memory_new(context, 1, sizeof *slab);
    if (!slab) return NDLIFE_OUT_OF_MEMORY;
    *slab = (struct slab){.team = team,
                          .next = team->slabs,
                          .name = name,
                          .layout = memory_new(context, 1, layout_bytes(ranks)),
                          .plan = memory_new(context, 1, layout_bytes(ranks)),
                          .populations = memory_new(context, ranks, sizeof(uint64_t)),
                          .balanced_populations = memory_new(context, ranks, sizeof(uint64_t))};
    team->slabs = slab;
    if (!slab->layout || !slab->plan || !slab->populations || !slab->balanced_populations) return NDLIFE_OUT_OF_MEMORY;
    layout_init(slab->layout, dims, range, ranks);
    return ndlife_world_new(context, dims, rule, &slab->world);
}

ndlife_status slab_new(struct team *team, uint64_t name, unsigned dims, unsigned range, const char *rule) {
    ndlife_status status = team_agree(team, make(team, name, dims, range, rule));
    if (status) slab_free(slab_called(team, name));
    return status;
}

ndlife_status slab_copy(struct slab *slab, struct slab *empty) {
    memcpy(empty->layout, slab->layout, layout_bytes(slab->layout->ranks));
    ndlife_world_free(empty->world);
    return team_agree(slab->team, ndlife_world_copy(slab->world, &empty->world));
}

static ndlife_status share_populations(struct slab *slab, struct news own) {
    struct team *team = slab->team;
    ndlife_status status = team_exchange_news(team, own);
    slab->population = 0;
    for (unsigned rank = 0; rank < team->link.ranks; rank++)
        slab->population += slab->populations[rank] = team->news[rank].population;
    return status;
}

ndlife_status slab_count(struct slab *slab, ndlife_status own) {
    struct news news = {.status = own};
    if (!own) news.status = ndlife_world_population(slab->world, &news.population);
    return share_populations(slab, news);
}

static ndlife_status trim_and_count(struct slab *slab, uint64_t *population) {
    TRY(slab_trim(slab));
    return ndlife_world_population(slab->world, population);
}

ndlife_status slab_settle(struct slab *slab, ndlife_status own, uint64_t generations) {
    struct team *team = slab->team;
    struct news news = {.generations = generations};
    struct cause cause = team_note_cause(team, own);
    ndlife_status trimmed = trim_and_count(slab, &news.population);
    if (!own) cause = team_note_cause(team, trimmed);
    if (trimmed == NDLIFE_OUT_OF_MEMORY) {
        team_lift_cap(team);
        trimmed = trim_and_count(slab, &news.population);
    }
    news.is_unsound = trimmed;
    news.status = team_restore_cause(team, &cause);
    ndlife_status status = share_populations(slab, news);
    for (unsigned rank = 0; rank < team->link.ranks; rank++)
        slab->is_torn |= team->news[rank].is_unsound || team->news[rank].generations != generations;
    return status;
}

void slab_find_holder(struct slab *slab) {
    struct engine_location *own = &slab->team->tally.holder;
    (void)snprintf(own->engine, sizeof own->engine, "%s", ndlife_world_engine(slab->world));
    (void)snprintf(own->device, sizeof own->device, "%s", ndlife_world_device(slab->world));
    (void)snprintf(own->device_type, sizeof own->device_type, "%s", ndlife_world_device_type(slab->world));
    unsigned fullest = 0;
    for (unsigned rank = 1; rank < slab->layout->ranks; rank++)
        if (slab->populations[rank] > slab->populations[fullest]) fullest = rank;
    slab->holder = *own;
    link_broadcast(fullest, &slab->holder, sizeof slab->holder);
}

static ndlife_status query_own(ndlife_world *world, enum query query, const struct box *box, struct answer *answer) {
    *answer = (struct answer){.bounds = empty_box};
    if (query == QUERY_COUNT) return ndlife_world_count(world, box->min, box->max, &answer->sum);
    return query == QUERY_BOUNDS ? world_bounds(world, box, &answer->bounds) : world_digest(world, box, &answer->sum);
}

ndlife_status slab_query(struct slab *slab, enum query query, struct box box, struct answer *answer) {
    struct team *team = slab->team;
    const struct layout *layout = slab->layout;
    TRY(team_agree(team, query_own(slab->world, query, &box, answer)));
    if (team->link.rank) link_send(0, answer, sizeof *answer);
    for (unsigned rank = 1; !team->link.rank && rank < layout->ranks; rank++) {
        struct answer part;
        link_receive(rank, &part, sizeof part);
        answer->sum += part.sum;
        box_unite(&answer->bounds, layout->dims, &part.bounds);
    }
    if (query != QUERY_BOUNDS || !box_covers(&box, layout->dims, &whole_lattice)) return NDLIFE_OK;
    link_broadcast(0, answer, sizeof *answer);
    slab->touches_edge = false;
    for (unsigned axis = 0; axis < layout->dims; axis++)
        slab->touches_edge |= answer->bounds.min[axis] < INT64_MIN + layout->range ||
                              answer->bounds.max[axis] > INT64_MAX - layout->range;
    return NDLIFE_OK;
}
