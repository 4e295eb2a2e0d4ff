#include "apps/mpi/round.h"

#include "apps/mpi/exchange.h"
#include "apps/mpi/halos.h"
#include "base/memory.h"
#include "world/world.h"

/* Stepping a rim apart moves its cells several times more. So a rank first waits about as long as that would take. */
#define RIM_COST_IN_PACKINGS 8
#define RIM_SETUP_SECONDS 1e-3

/* A rank that runs out of memory may pass its cap to catch up with the others, so that the world can be saved. */
static bool may_retry(struct slab *slab, ndlife_status status) {
    if (status != NDLIFE_OUT_OF_MEMORY || slab->layout->ranks == 1) return false;
    session_lift_cap(slab->session);
    return true;
}

static ndlife_status step_own(struct slab *slab, uint64_t generations, uint64_t *done) {
    ndlife_world *world = slab->world;
    ndlife_world_set_generation(world, 0);
    struct rank_failure failure = session_note_failure(slab->session, ndlife_world_step(world, generations));
    if (may_retry(slab, failure.status)) (void)ndlife_world_step(world, generations - ndlife_world_generation(world));
    *done = ndlife_world_generation(world);
    return session_restore_failure(slab->session, &failure);
}

static ndlife_status step_with_halos(struct halos *halos, uint64_t generations, uint64_t *done) {
    struct slab *slab = halos->slab;
    struct rank_failure failure = session_note_failure(slab->session, halos_add(halos, slab->world));
    if (!failure.status || (may_retry(slab, failure.status) && !halos_add(halos, slab->world)))
        TRY(step_own(slab, generations, done));
    return session_restore_failure(slab->session, &failure);
}

/* The cells of a slab that lie within so many layers of its ends. False if the two parts would meet. */
static bool rim_of(const struct slab *slab, uint64_t width, struct box parts[2]) {
    const struct grid *grid = &slab->world->rule.grid;
    unsigned axis = slab->layout->axis;
    struct box own = layout_slab(slab->layout, slab->session->comm.rank, 0);
    if (grid->sides[axis]) {
        own.min[axis] = MAX(own.min[axis], -(grid->sides[axis] / 2));
        own.max[axis] = MIN(own.max[axis], (grid->sides[axis] - 1) / 2);
    }
    if (own.min[axis] > own.max[axis] || (uint64_t)own.max[axis] - (uint64_t)own.min[axis] < 2 * width) return false;
    parts[0] = parts[1] = own;
    parts[0].max[axis] = own.min[axis] + (int64_t)(width - 1);
    parts[1].min[axis] = own.max[axis] - (int64_t)(width - 1);
    return true;
}

static ndlife_status add_to_world(void *world, unsigned state, const int64_t *strips, size_t count) {
    return ndlife_world_add_state_strips(world, state, strips, count);
}

static ndlife_status copy_parts(ndlife_world *from, const struct box parts[2], ndlife_world *to) {
    for (unsigned i = 0; i < 2; i++)
        TRY(ndlife_world_visit_state_strips(from, parts[i].min, parts[i].max, add_to_world, to));
    return NDLIFE_OK;
}

/* A world of the slab's cells that its rim depends on. Null if the slab has no interior, or memory is not ample. */
static ndlife_world *copy_rim(struct slab *slab, uint64_t width) {
    ndlife_context *context = slab->session->context;
    ndlife_world *rim = NULL;
    struct box parts[2];
    if (!rim_of(slab, 2 * width, parts) || memory_available(context) < 2 * context->memory_used) return NULL;
    if (!ndlife_world_new(context, slab->layout->dims, ndlife_world_rule(slab->world), &rim) &&
        !copy_parts(slab->world, parts, rim))
        return rim;
    ndlife_world_free(rim);
    return NULL;
}

/* Without its halos the slab's own step went wrong in the rim. */
static ndlife_status replace_rim(struct halos *halos, ndlife_world *rim, uint64_t width, uint64_t generations) {
    struct slab *slab = halos->slab;
    struct box parts[2];
    rim_of(slab, width, parts);
    TRY(halos_add(halos, rim));
    TRY(ndlife_world_step(rim, generations));
    for (unsigned i = 0; i < 2; i++) TRY(ndlife_world_clear(slab->world, parts[i].min, parts[i].max));
    return copy_parts(rim, parts, slab->world);
}

/* MPI may move messages only while it is being called, and a step asks often whether to stop. */
static bool poll_transfer(void *transfer) {
    comm_transfer_wait(transfer, 0);
    return false;
}

static ndlife_status step_interior_first(struct halos *halos, ndlife_world *rim, uint64_t generations, uint64_t *done) {
    struct slab *slab = halos->slab;
    struct session *session = slab->session;
    session->profile.overlaps++;
    ndlife_set_cancel(session->context, poll_transfer, halos->transfer);
    struct rank_failure failure = session_note_failure(session, step_own(slab, generations, done));
    ndlife_set_cancel(session->context, NULL, NULL);
    ndlife_status replaced = replace_rim(halos, rim, generations * slab->layout->range, *done);
    ndlife_world_free(rim);
    slab->is_inconsistent |= replaced != NDLIFE_OK;
    return failure.status ? session_restore_failure(session, &failure) : replaced;
}

static ndlife_status step_during_transfer(struct halos *halos, uint64_t generations, uint64_t *done) {
    bool is_late =
        !comm_transfer_wait(halos->transfer, RIM_COST_IN_PACKINGS * halos->packing_seconds + RIM_SETUP_SECONDS);
    ndlife_world *rim = is_late ? copy_rim(halos->slab, generations * halos->slab->layout->range) : NULL;
    return rim ? step_interior_first(halos, rim, generations, done) : step_with_halos(halos, generations, done);
}

/* Cutting a pattern at the halo's outer side could cause a false birth beyond int64. So each rank also gets all the
 * cells near those limits. */
static ndlife_status stream_halos(struct slab *slab, uint64_t width) {
    uint64_t *bytes = &slab->session->profile.halo_bytes;
    ndlife_status status = slab_fetch(slab, slab->layout, width, bytes);
    ndlife_status faces = slab->touches_edge ? slab_fetch_faces(slab, bytes) : NDLIFE_OK;
    return session_agree(slab->session, status ? status : faces);
}

/* Gives this rank's own status, and in `streamed` one that all ranks already share. */
static ndlife_status exchange_and_step(struct slab *slab, uint64_t generations, uint64_t *done,
                                       ndlife_status *streamed) {
    if (slab->layout->ranks == 1) return step_own(slab, generations, done);
    uint64_t width = generations * slab->layout->range;
    struct halos halos = {.slab = slab};
    slab->session->profile.exchanges++;
    bool is_packed = !slab->touches_edge && halos_start(slab, width, &halos);
    ndlife_status status = is_packed ? step_during_transfer(&halos, generations, done) : NDLIFE_OK;
    halos_free(&halos);
    if (is_packed) return status;
    *streamed = stream_halos(slab, width);
    return *streamed ? NDLIFE_OK : step_own(slab, generations, done);
}

ndlife_status slab_run_round(struct slab *slab, uint64_t generations) {
    uint64_t done = 0;
    ndlife_status streamed = NDLIFE_OK, stepped = exchange_and_step(slab, generations, &done, &streamed);
    ndlife_status status = slab_trim_and_agree(slab, stepped, done);
    if (!slab->is_inconsistent) slab->age += done;
    slab->session->profile.generations += done;
    TRY(status ? status : streamed);
    return slab->session->is_interrupted ? FAIL(slab->session->front, NDLIFE_CANCELLED, "interrupted") : NDLIFE_OK;
}
