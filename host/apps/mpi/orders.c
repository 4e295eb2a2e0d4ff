#include "apps/mpi/orders.h"

#include "apps/mpi/outlet.h"

static ndlife_status apply(struct team *team, const struct settings *settings) {
    ndlife_context *context = team->context;
    const struct link *link = &team->link;
    unsigned threads = settings->threads ? settings->threads : link->cores;
    TRY(ndlife_set_engine(context, settings->engine));
    if (*settings->device) TRY(ndlife_set_device(context, settings->device));
    if (settings->shape) TRY(ndlife_set_kernel_shape(context, settings->shape == SHAPE_GPU ? "gpu" : "cpu"));
    if (settings->threads || threads < context->threads) TRY(ndlife_set_threads(context, threads));
    if (settings->memory) TRY(ndlife_set_memory(context, settings->memory));
    ndlife_set_profiling(context, settings->profiling);
    TRY(ndlife_set_part(context, link->rank_on_host, link->ranks_on_host));
    team->tally.threads = context->threads;
    team->tally.memory_cap = context->memory_cap;
    return NDLIFE_OK;
}

static ndlife_status prepare(struct slab *slab, uint64_t horizon) {
    if (slab_has_drifted(slab)) TRY(slab_balance(slab));
    return team_agree(slab->team, ndlife_world_prepare(slab->world, horizon));
}

/* The engine may have changed, whether or not the work succeeded. */
static ndlife_status with_holder(struct slab *slab, ndlife_status status) {
    slab_find_holder(slab);
    return status;
}

static ndlife_status obey_on(struct slab *slab, struct order *order) {
    struct team *team = slab->team;
    switch (order->kind) {
    case COPY: return slab_copy(slab, slab_called(team, order->other));
    case DESTROY: slab_free(slab); return NDLIFE_OK;
    case ADD:
        if (!slab->failed_add) slab->failed_add = ndlife_world_add(slab->world, order->cells, order->count);
        return NDLIFE_OK;
    case ADD_SOUP: return slab_add_soup(slab, &order->soup);
    case CLEAR: return team_agree(team, ndlife_world_clear(slab->world, order->box.min, order->box.max));
    case CHECK: return team_agree(team, slab->failed_add);
    case COUNT: slab->period = 0; return slab_count(slab, slab->failed_add);
    case BALANCE: return slab_balance(slab);
    case PREPARE: return with_holder(slab, prepare(slab, order->horizon));
    case STEP: return with_holder(slab, slab_step(slab, order->count, order->horizon));
    case QUERY: return slab_query(slab, (enum query)order->count, order->box, &order->answer);
    default: return outlet_open(slab, order->other, &order->box);
    }
}

static ndlife_status obey(struct team *team, struct order *order) {
    switch (order->kind) {
    case CONFIGURE: return team_agree(team, apply(team, &order->settings));
    case CREATE: return slab_new(team, order->slab, order->rule.dims, order->rule.range, order->rule.text);
    case FETCH: outlet_send(team, order->other); return NDLIFE_OK;
    case CLOSE: outlet_close(team, order->other); return NDLIFE_OK;
    case DISMISS: return NDLIFE_OK;
    default: return obey_on(slab_called(team, order->slab), order);
    }
}

ndlife_status order_one(struct team *team, unsigned rank, enum order_kind kind, size_t bytes) {
    team->order->kind = kind;
    if (!rank) return obey(team, team->order);
    link_send(rank, team->order, offsetof(struct order, cells) + bytes);
    return NDLIFE_OK;
}

ndlife_status order_all(struct team *team, enum order_kind kind, size_t bytes) {
    for (unsigned rank = 1; rank < team->link.ranks; rank++) (void)order_one(team, rank, kind, bytes);
    return order_one(team, 0, kind, bytes);
}

void orders_serve(struct team *team) {
    do {
        link_receive(0, team->order, sizeof *team->order);
        (void)obey(team, team->order); /* rank 0 gets the same status */
    } while (team->order->kind != DISMISS);
}
