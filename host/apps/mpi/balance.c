/* Moving the slabs' edges. Work is counted in strips, which follow both a tile engine's tiles and scattered cells. Each
 * rank draws a sample of its own, and rank 0 plans from them all. */
#include "apps/mpi/slab.h"
#include "base/memory.h"
#include "common/hash.h"

#include <math.h>
#include <string.h>

enum { MOST_SAMPLES = 1024 }; /* a rank; one that has so many strips draws at least half as many */

struct sampler {
    unsigned dims;
    uint64_t seen, next, gap; /* in strips; one is drawn from each `gap` of them */
    size_t count;
    struct sample samples[MOST_SAMPLES];
};

/* The first cell of a strip would crowd the samples at the tiles' edges. */
static int64_t some_offset(uint64_t mask, uint64_t random) {
    for (uint64_t skipped = random % (unsigned)__builtin_popcountll(mask); skipped; skipped--) mask &= mask - 1;
    return __builtin_ctzll(mask);
}

static ndlife_status draw_samples(void *user, const int64_t *strips, size_t count) {
    struct sampler *self = user;
    while (self->next < self->seen + count) {
        const int64_t *strip = strips + (self->next - self->seen) * (self->dims + 1);
        int64_t *cell = memcpy(self->samples[self->count++].cell, strip, self->dims * sizeof *strip);
        *cell += some_offset((uint64_t)strip[self->dims], mix64(self->next));
        if (self->count == MOST_SAMPLES) {
            self->count /= 2;
            self->gap *= 2;
            for (size_t i = 0; i < self->count; i++) self->samples[i] = self->samples[2 * i + mix64(i + self->gap) % 2];
        }
        self->next = self->count * self->gap + mix64(~self->next) % self->gap;
    }
    self->seen += count;
    return NDLIFE_OK;
}

static ndlife_status sample_own(struct slab *slab, struct sampler *sampler) {
    sampler->dims = slab->layout->dims;
    sampler->gap = 1;
    TRY(ndlife_world_visit_strips(slab->world, NULL, NULL, draw_samples, sampler));
    for (size_t i = 0; i < sampler->count; i++)
        sampler->samples[i].weight = (double)sampler->seen / (double)sampler->count;
    return NDLIFE_OK;
}

/* On rank 0. */
static ndlife_status plan_from_all(struct slab *slab, const struct sampler *own, struct sample *all, bool *moves) {
    size_t count = own->count;
    memcpy(all, own->samples, count * sizeof *all);
    for (unsigned rank = 1; rank < slab->layout->ranks; rank++)
        count += link_receive(rank, all + count, sizeof own->samples) / sizeof *all;
    return layout_plan(slab->team->context, slab->layout, all, count, slab->plan, moves);
}

static ndlife_status announce_plan(struct slab *slab, ndlife_status own) {
    TRY(team_agree(slab->team, own));
    link_broadcast(0, slab->plan, layout_bytes(slab->layout->ranks));
    return NDLIFE_OK;
}

static ndlife_status make_plan(struct slab *slab, bool *moves) {
    struct team *team = slab->team;
    struct sampler *own = memory_new(team->context, 1, sizeof *own);
    struct sample *all = memory_new(team->context, team->link.rank ? 0 : team->link.ranks, sizeof own->samples);
    ndlife_status status = team_agree(team, own && all ? sample_own(slab, own) : NDLIFE_OUT_OF_MEMORY);
    if (!status && own && all) {
        if (team->link.rank) link_send(0, own->samples, own->count * sizeof *own->samples);
        status = announce_plan(slab, team->link.rank ? NDLIFE_OK : plan_from_all(slab, own, all, moves));
        link_broadcast(0, moves, sizeof *moves);
    }
    memory_free(team->context, own);
    memory_free(team->context, all);
    return status;
}

static void adopt_plan(struct slab *slab) {
    memcpy(slab->layout, slab->plan, layout_bytes(slab->plan->ranks));
    slab->team->tally.axis = slab->layout->axis;
}

/* No cell leaves its old slab before all have reached their new ones. */
static ndlife_status move_cells(struct slab *slab) {
    struct tally *tally = &slab->team->tally;
    tally->moves++;
    ndlife_status status = team_agree(slab->team, slab_fetch(slab, slab->plan, 0, &tally->moved_bytes));
    if (!status) adopt_plan(slab);
    ndlife_status settled = slab_settle(slab, NDLIFE_OK, 0);
    return settled ? settled : status;
}

static void note_balance(struct slab *slab) {
    memcpy(slab->balanced_populations, slab->populations, slab->layout->ranks * sizeof *slab->populations);
    slab->balanced_population = slab->population;
    slab->balanced_age = slab->age;
}

ndlife_status slab_balance(struct slab *slab) {
    if (slab->layout->ranks == 1) return NDLIFE_OK;
    bool moves = false;
    TRY(make_plan(slab, &moves));
    if (moves) TRY(move_cells(slab));
    adopt_plan(slab);
    note_balance(slab);
    return NDLIFE_OK;
}

bool slab_has_drifted(const struct slab *slab) {
    enum { GROWTH = 4, AGEING = 4, YOUTH = 1024 };
    const double drift = 0.08; /* of an even share */
    double now = (double)slab->population, then = (double)slab->balanced_population;
    if (now == 0) return false;
    if (now > GROWTH * then || then > GROWTH * now || slab->age / AGEING > slab->balanced_age + YOUTH) return true;
    for (unsigned rank = 0; rank < slab->layout->ranks; rank++) {
        double change = (double)slab->populations[rank] / now - (double)slab->balanced_populations[rank] / then;
        if (fabs(change) * slab->layout->ranks > drift) return true;
    }
    return false;
}

/* On rank 0. */
static ndlife_status plan_soup(struct slab *slab, const struct soup *soup) {
    const size_t count = 8192;
    ndlife_context *context = slab->team->context;
    const struct layout *layout = slab->layout;
    struct sample *samples = memory_new(context, count, sizeof *samples);
    if (!samples) return NDLIFE_OUT_OF_MEMORY;
    uint64_t positions = soup_volume(soup) * soup->copies;
    double strips = (double)positions * fmin(soup->density, 1 / fmin((double)soup->size[0], 32));
    for (size_t i = 0; i < count; i++) {
        samples[i].weight = fmax(strips, 1) / (double)count;
        soup_locate(soup, mix64(i) % positions, samples[i].cell);
    }
    bool moves;
    layout_init(slab->plan, layout->dims, layout->range, layout->ranks);
    ndlife_status status = layout_plan(context, NULL, samples, count, slab->plan, &moves);
    memory_free(context, samples);
    return status;
}

/* A soup that is cut short is thrown away, so this is the one piece of a slab's work that a signal may end. */
static ndlife_status make_own_part(struct slab *slab, const struct soup *soup) {
    struct team *team = slab->team;
    struct box box = layout_slab(slab->layout, team->link.rank, 0);
    if (!box_narrow(&box, slab->layout->dims, &soup->box)) return NDLIFE_OK;
    ndlife_set_cancel(team->context, team->front->cancelled, team->front->cancel_user);
    ndlife_status status = ndlife_world_add_soup(slab->world, soup->size, soup->axes, soup->density, soup->seed,
                                                 soup->copies, soup->spread, box.min, box.max);
    if (!status) status = ndlife_world_prepare(slab->world, 0); /* which makes the cells */
    ndlife_set_cancel(team->context, NULL, NULL);
    return status;
}

ndlife_status slab_add_soup(struct slab *slab, const struct soup *soup) {
    if (!slab->population) {
        TRY(announce_plan(slab, slab->team->link.rank ? NDLIFE_OK : plan_soup(slab, soup)));
        adopt_plan(slab);
    }
    return team_agree(slab->team, make_own_part(slab, soup));
}
