/* Stepping in rounds. A rank fetches a halo as deep as light travels in a round, steps, and trims it off again: what
 * goes wrong at the halo's open side has no time to reach the slab. */
#include "apps/mpi/slab.h"

#include <string.h>

/* A rank that runs out of memory may pass its cap to catch up with the others, so that the world can be saved. */
static ndlife_status step_own(struct slab *slab, uint64_t generations, uint64_t *done) {
    ndlife_world *world = slab->world;
    ndlife_world_set_generation(world, 0);
    struct cause cause = team_note_cause(slab->team, ndlife_world_step(world, generations));
    if (cause.status == NDLIFE_OUT_OF_MEMORY && slab->layout->ranks > 1) {
        team_lift_cap(slab->team);
        (void)ndlife_world_step(world, generations - ndlife_world_generation(world));
    }
    *done = ndlife_world_generation(world);
    return team_restore_cause(slab->team, &cause);
}

/* A halo's open side could seem to give birth beyond int64, unless the ranks have those faces whole. */
static ndlife_status fetch_halo(struct slab *slab, uint64_t generations) {
    struct tally *tally = &slab->team->tally;
    if (slab->layout->ranks == 1) return NDLIFE_OK;
    tally->trades++;
    ndlife_status status = slab_fetch(slab, slab->layout, generations * slab->layout->range, &tally->halo_bytes);
    ndlife_status faces = slab->touches_edge ? slab_fetch_faces(slab, &tally->halo_bytes) : NDLIFE_OK;
    return team_agree(slab->team, status ? status : faces);
}

static ndlife_status run_round(struct slab *slab, uint64_t generations) {
    uint64_t done = 0;
    ndlife_status traded = fetch_halo(slab, generations);
    ndlife_status stepped = traded ? NDLIFE_OK : step_own(slab, generations, &done);
    ndlife_status status = slab_settle(slab, stepped, done);
    if (!slab->is_torn) slab->age += done;
    slab->team->tally.generations += done;
    TRY(status ? status : traded);
    return slab->team->is_interrupted ? FAIL(slab->team->front, NDLIFE_CANCELLED, "interrupted") : NDLIFE_OK;
}

static ndlife_status run_rounds(struct slab *slab, uint64_t generations, bool edges_may_move) {
    const struct layout *layout = slab->layout;
    while (generations && slab->population) {
        if (edges_may_move && slab_has_drifted(slab)) TRY(slab_balance(slab));
        uint64_t length = layout->ranks > 1 ? MIN(generations, layout->depth) : generations;
        TRY(run_round(slab, length));
        generations -= length;
    }
    slab->age += generations;
    return NDLIFE_OK;
}

/* Cursors may cut their cells into batches differently, which is then taken as a difference. */
static bool have_same_cells(ndlife_world *a, ndlife_world *b) {
    unsigned dims = ndlife_world_dims(a);
    ndlife_cursor *left = NULL, *right = NULL;
    bool same = !ndlife_world_read(a, NULL, NULL, &left) && !ndlife_world_read(b, NULL, NULL, &right);
    for (size_t count = 1, other; same && count;) {
        int64_t cells[2][BATCH_NUMBERS];
        same = !ndlife_cursor_next(left, cells[0], BATCH_NUMBERS / dims, &count) &&
               !ndlife_cursor_next(right, cells[1], BATCH_NUMBERS / dims, &other) && count == other &&
               !memcmp(cells[0], cells[1], count * dims * sizeof **cells);
    }
    ndlife_cursor_free(left);
    ndlife_cursor_free(right);
    return same;
}

/* Runs two periods or one, and notes if the last changed nothing. Without room for a copy, nothing is learnt. */
static ndlife_status test_period(struct slab *slab, uint64_t period) {
    uint64_t population = slab->population;
    TRY(run_rounds(slab, period, true));
    if (slab->population != population) return NDLIFE_OK;
    ndlife_world *before = NULL;
    (void)ndlife_world_copy(slab->world, &before);
    ndlife_status status = run_rounds(slab, period, false);
    bool repeats = !status && before && have_same_cells(before, slab->world);
    ndlife_world_free(before);
    TRY(status);
    TRY(team_exchange_news(slab->team, (struct news){.repeats = repeats}));
    for (unsigned rank = 0; rank < slab->layout->ranks; rank++) repeats &= slab->team->news[rank].repeats;
    slab->period = repeats ? period : 0;
    return NDLIFE_OK;
}

/* Tiles that are all asleep finish any run at once, but slabs would go on trading. So a world that has come to rest is
 * found out, at ages that double, and whole periods are then skipped. Only a world that is quick to step gets slices
 * long enough for the test. */
ndlife_status slab_step(struct slab *slab, uint64_t generations, uint64_t horizon) {
    enum { FLAT_PERIOD = 240, SOLID_PERIOD = 12, LONG_RUN = 64 }; /* multiples of the common periods */
    uint64_t period = slab->layout->dims <= 2 ? FLAT_PERIOD : SOLID_PERIOD, last = slab->age + generations;
    TRY(team_agree(slab->team, ndlife_world_prepare(slab->world, horizon)));
    if (!slab->period && slab->age >= slab->next_period_test && generations >= 2 * period &&
        horizon >= LONG_RUN * period) {
        TRY(test_period(slab, period));
        slab->next_period_test = 2 * slab->age;
    }
    if (slab->period) slab->age = last - (last - slab->age) % slab->period;
    return run_rounds(slab, last - slab->age, true);
}
