/* Work is counted in strips, which is a fair measure for both tiles and scattered cells. Each rank samples its own
 * strips, and rank 0 plans from all the samples. */
#include "apps/mpi/balance.h"

#include "apps/mpi/exchange.h"
#include "base/memory.h"
#include "common/hash.h"

#include <math.h>
#include <string.h>

enum { MOST_SAMPLES = 1024 }; /* per rank; a rank with that many strips draws at least half as many */

struct sampler {
    unsigned dims;
    uint64_t seen, next, gap; /* in strips; one is drawn from each `gap` of them */
    size_t count;
    struct sample samples[MOST_SAMPLES];
};

/* Picks a random cell of a strip. Its first cell would bias the samples towards the tiles' edges. */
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
        count += comm_receive(rank, all + count, sizeof own->samples) / sizeof *all;
    return layout_plan(slab->session->context, slab->layout, all, count, slab->plan, moves);
}

static ndlife_status announce_plan(struct slab *slab, ndlife_status own) {
    TRY(session_agree(slab->session, own));
    comm_broadcast(0, slab->plan, layout_bytes(slab->layout->ranks));
    return NDLIFE_OK;
}

static ndlife_status make_plan(struct slab *slab, bool *moves) {
    struct session *session = slab->session;
    struct sampler *own = memory_new(session->context, 1, sizeof *own);
    struct sample *all =
        memory_new(session->context, session->comm.rank ? 0 : session->comm.ranks, sizeof own->samples);
    ndlife_status status = session_agree(session, own && all ? sample_own(slab, own) : NDLIFE_OUT_OF_MEMORY);
    if (!status && own && all) {
        if (session->comm.rank) comm_send(0, own->samples, own->count * sizeof *own->samples);
        status = announce_plan(slab, session->comm.rank ? NDLIFE_OK : plan_from_all(slab, own, all, moves));
        comm_broadcast(0, moves, sizeof *moves);
    }
    memory_free(session->context, own);
    memory_free(session->context, all);
    return status;
}

static void adopt_plan(struct slab *slab) {
    memcpy(slab->layout, slab->plan, layout_bytes(slab->plan->ranks));
    slab->session->profile.axis = slab->layout->axis;
}

/* No cell leaves its old slab before all have reached their new ones. */
static ndlife_status move_cells(struct slab *slab) {
    struct rank_profile *profile = &slab->session->profile;
    profile->moves++;
    ndlife_status status = session_agree(slab->session, slab_fetch(slab, slab->plan, 0, &profile->moved_bytes));
    if (!status) adopt_plan(slab);
    ndlife_status trimmed = slab_trim_and_agree(slab, NDLIFE_OK, 0);
    return trimmed ? trimmed : status;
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
    enum { GROWTH = 4, AGE_FACTOR = 4, LEAST_AGE = 1024 };
    const double drift = 0.08; /* of an even share */
    double now = (double)slab->population, then = (double)slab->balanced_population;
    if (now == 0) return false;
    if (now > GROWTH * then || then > GROWTH * now || slab->age / AGE_FACTOR > slab->balanced_age + LEAST_AGE)
        return true;
    for (unsigned rank = 0; rank < slab->layout->ranks; rank++) {
        double change = (double)slab->populations[rank] / now - (double)slab->balanced_populations[rank] / then;
        if (fabs(change) * slab->layout->ranks > drift) return true;
    }
    return false;
}

/* On rank 0. */
static ndlife_status plan_soup(struct slab *slab, const struct soup *soup) {
    const size_t count = 8192;
    ndlife_context *context = slab->session->context;
    const struct layout *layout = slab->layout;
    struct sample *samples = memory_new(context, count, sizeof *samples);
    if (!samples) return NDLIFE_OUT_OF_MEMORY;
    uint64_t positions = soup_volume(soup) * soup->copies;
    double strips = (double)positions;
    if (!soup_is_swarm(soup)) strips *= fmin(soup->density, 1 / fmin((double)soup->size[0], 32));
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

static ndlife_status add_part(ndlife_world *world, const struct soup *soup, const struct box *box) {
    const struct swarm_pattern *pattern = &soup->pattern;
    if (soup_is_swarm(soup))
        return ndlife_world_add_swarm(world, pattern->cells, pattern->count,
                                      pattern->is_turned ? NDLIFE_ORIENT_RANDOM : NDLIFE_ORIENT_AS_GIVEN, soup->seed,
                                      soup->copies, soup->spread, box->min, box->max);
    return ndlife_world_add_soup(world, soup->size, soup->axes, soup->density, soup->seed, soup->copies, soup->spread,
                                 box->min, box->max);
}

/* An unfinished soup is thrown away, so this is the only work on a slab that a signal may interrupt. */
static ndlife_status make_own_part(struct slab *slab, const struct soup *soup) {
    struct session *session = slab->session;
    struct box box = layout_slab(slab->layout, session->comm.rank, 0);
    if (!box_narrow(&box, slab->layout->dims, &soup->box)) return NDLIFE_OK;
    ndlife_set_cancel(session->context, session->front->cancelled, session->front->cancel_user);
    ndlife_status status = add_part(slab->world, soup, &box);
    if (!status) status = ndlife_world_prepare(slab->world, 0); /* which makes the cells */
    ndlife_set_cancel(session->context, NULL, NULL);
    return status;
}

/* The pattern's cells did not come with the command, so its pointer is good only on rank 0. */
static ndlife_status make_own_part_of_swarm(struct slab *slab, struct soup swarm) {
    struct session *session = slab->session;
    size_t numbers = swarm.pattern.count * swarm.dims;
    int64_t *cells = memory_new(session->context, numbers, sizeof *cells);
    ndlife_status status = session_agree(session, cells ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY);
    if (!status && cells) {
        if (!session->comm.rank) memcpy(cells, swarm.pattern.cells, numbers * sizeof *cells);
        for (size_t sent = 0; sent < numbers; sent += MESSAGE_NUMBERS)
            comm_broadcast(0, cells + sent, MIN(numbers - sent, MESSAGE_NUMBERS) * sizeof *cells);
        swarm.pattern.cells = cells;
        status = session_agree(session, make_own_part(slab, &swarm));
    }
    memory_free(session->context, cells);
    return status;
}

ndlife_status slab_add_soup(struct slab *slab, const struct soup *soup) {
    if (!slab->population) {
        TRY(announce_plan(slab, slab->session->comm.rank ? NDLIFE_OK : plan_soup(slab, soup)));
        adopt_plan(slab);
    }
    if (soup_is_swarm(soup)) return make_own_part_of_swarm(slab, *soup);
    return session_agree(slab->session, make_own_part(slab, soup));
}
