#include "apps/mpi/stepping.h"

#include "apps/mpi/balance.h"
#include "apps/mpi/round.h"

static ndlife_status run_rounds(struct slab *slab, uint64_t generations, bool edges_may_move) {
    const struct layout *layout = slab->layout;
    while (generations && slab->population) {
        if (edges_may_move && slab_has_drifted(slab)) TRY(slab_balance(slab));
        uint64_t length = layout->ranks > 1 ? MIN(generations, layout->depth) : generations;
        TRY(slab_run_round(slab, length));
        generations -= length;
    }
    slab->age += generations;
    return NDLIFE_OK;
}

/* Steps one period, and if the population is unchanged a second, and notes whether that left the cells the same.
 * Without memory for a copy it notes nothing. */
static ndlife_status test_period(struct slab *slab, uint64_t period) {
    uint64_t population = slab->population;
    TRY(run_rounds(slab, period, true));
    if (slab->population != population) return NDLIFE_OK;
    ndlife_world *before = NULL;
    (void)ndlife_world_copy(slab->world, &before);
    ndlife_status status = run_rounds(slab, period, false);
    bool repeats = false;
    if (!status && before) (void)ndlife_world_equal(before, slab->world, &repeats);
    ndlife_world_free(before);
    TRY(status);
    TRY(session_share_status(slab->session, (struct rank_status){.repeats = repeats}));
    for (unsigned rank = 0; rank < slab->layout->ranks; rank++) repeats &= slab->session->statuses[rank].repeats;
    slab->period = repeats ? period : 0;
    return NDLIFE_OK;
}

/* A tile engine finishes any run at once when nothing changes, but the ranks would go on exchanging halos. So they test
 * whether the world repeats, at ages that double, and then skip whole periods. Only a world that steps quickly gets
 * calls long enough for the test. */
ndlife_status slab_step(struct slab *slab, uint64_t generations, uint64_t horizon) {
    enum { PERIOD_2D = 240, PERIOD_3D = 12, LONG_RUN = 64 }; /* multiples of the common periods */
    uint64_t period = slab->layout->dims <= 2 ? PERIOD_2D : PERIOD_3D, last = slab->age + generations;
    TRY(session_agree(slab->session, ndlife_world_prepare(slab->world, horizon)));
    if (!slab->period && slab->age >= slab->next_period_test && generations >= 2 * period &&
        horizon >= LONG_RUN * period) {
        TRY(test_period(slab, period));
        slab->next_period_test = 2 * slab->age;
    }
    if (slab->period) slab->age = last - (last - slab->age) % slab->period;
    return run_rounds(slab, last - slab->age, true);
}
