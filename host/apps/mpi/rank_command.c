#include "apps/mpi/rank_command.h"

#include "apps/mpi/balance.h"
#include "apps/mpi/remote_cursor.h"
#include "apps/mpi/search_round.h"
#include "apps/mpi/stepping.h"

static ndlife_status apply(struct session *session, const struct settings *settings) {
    ndlife_context *context = session->context;
    const struct comm *comm = &session->comm;
    unsigned threads = settings->threads ? settings->threads : comm->cores;
    TRY(ndlife_set_engine(context, settings->engine));
    if (*settings->device) TRY(ndlife_set_device(context, settings->device));
    if (settings->shape) TRY(ndlife_set_kernel_shape(context, settings->shape == SHAPE_GPU ? "gpu" : "cpu"));
    if (settings->threads || threads < context->threads) TRY(ndlife_set_threads(context, threads));
    if (settings->memory) TRY(ndlife_set_memory(context, settings->memory));
    ndlife_set_profiling(context, settings->profiling);
    TRY(ndlife_set_part(context, comm->rank_on_host, comm->ranks_on_host));
    session->profile.threads = context->threads;
    session->profile.memory_cap = context->memory_cap;
    return NDLIFE_OK;
}

static ndlife_status prepare(struct slab *slab, uint64_t horizon) {
    if (slab_has_drifted(slab)) TRY(slab_balance(slab));
    return session_agree(slab->session, ndlife_world_prepare(slab->world, horizon));
}

/* The engine may have changed, whether or not the work succeeded. */
static ndlife_status with_location(struct slab *slab, ndlife_status status) {
    slab_share_location(slab);
    return status;
}

static ndlife_status execute_on(struct slab *slab, struct rank_command *command) {
    struct session *session = slab->session;
    switch (command->kind) {
    case COPY: return slab_copy(slab, slab_by_id(session, command->other));
    case DESTROY: slab_free(slab); return NDLIFE_OK;
    case ADD:
        if (!slab->failed_add)
            slab->failed_add =
                ndlife_world_add_state_strips(slab->world, (unsigned)command->other, command->strips, command->count);
        return NDLIFE_OK;
    case ADD_SOUP: return slab_add_soup(slab, &command->soup);
    case CLEAR: return session_agree(session, ndlife_world_clear(slab->world, command->box.min, command->box.max));
    case CHECK: return session_agree(session, slab->failed_add);
    case COUNT: slab->period = 0; return slab_count(slab, slab->failed_add);
    case BALANCE: return slab_balance(slab);
    case PREPARE: return with_location(slab, prepare(slab, command->horizon));
    case STEP: return with_location(slab, slab_step(slab, command->count, command->horizon));
    case QUERY: return slab_query(slab, (enum query)command->count, command->box, &command->result);
    case DENSITY: return slab_density(slab, &command->density.grid, command->density.counts);
    case COUNT_STATES: return slab_count_states(slab, &command->density.grid.box, command->density.counts);
    default: return remote_cursor_open(slab, command->other, &command->box);
    }
}

static ndlife_status execute(struct session *session, struct rank_command *command) {
    switch (command->kind) {
    case CONFIGURE: return session_agree(session, apply(session, &command->settings));
    case CREATE: return slab_new(session, command->slab, command->rule.dims, command->rule.range, command->rule.text);
    case FETCH: remote_cursor_send(session, command->other); return NDLIFE_OK;
    case CLOSE: remote_cursor_close(session, command->other); return NDLIFE_OK;
    case OPEN_SEARCH: return shared_search_open(session, command->search, command->count);
    case SEARCH: return shared_search_run(session, command->other, command->count);
    case QUIT: return NDLIFE_OK;
    default: return execute_on(slab_by_id(session, command->slab), command);
    }
}

ndlife_status command_one(struct session *session, unsigned rank, enum rank_command_kind kind, size_t bytes) {
    session->command->kind = kind;
    if (!rank) return execute(session, session->command);
    comm_send(rank, session->command, offsetof(struct rank_command, strips) + bytes);
    return NDLIFE_OK;
}

ndlife_status command_all(struct session *session, enum rank_command_kind kind, size_t bytes) {
    for (unsigned rank = 1; rank < session->comm.ranks; rank++) (void)command_one(session, rank, kind, bytes);
    return command_one(session, 0, kind, bytes);
}

void serve_commands(struct session *session) {
    do {
        comm_receive(0, session->command, sizeof *session->command);
        (void)execute(session, session->command); /* rank 0 gets the same status */
    } while (session->command->kind != QUIT);
}
