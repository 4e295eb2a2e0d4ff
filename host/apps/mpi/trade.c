/* Cells from one slab to another. They stream as strips, so a rank never holds more of them than one batch. A rank that
 * fails still takes its part to the end, so that no other waits for ever. */
#include "apps/mpi/slab.h"

struct trade {
    struct slab *slab;
    const struct layout *layout; /* each rank wants its slab of this, widened; or, if it is null, all want `box` */
    uint64_t halo;
    struct box box;
    unsigned partner;
    uint64_t bytes_sent;
    ndlife_status status;
};

static size_t strip_bytes(const struct trade *trade) {
    return (trade->slab->layout->dims + 1) * sizeof(int64_t);
}

static bool is_owed(const struct trade *trade, unsigned from, unsigned to, struct box *box) {
    const struct layout *owners = trade->slab->layout;
    struct box held = layout_slab(owners, from, 0);
    *box = trade->layout ? layout_slab(trade->layout, to, trade->halo) : trade->box;
    return box_narrow(box, owners->dims, &held);
}

static ndlife_status send_strips(void *user, const int64_t *strips, size_t count) {
    struct trade *trade = user;
    size_t numbers = trade->slab->layout->dims + 1, most = BATCH_NUMBERS / numbers;
    for (size_t first = 0; first < count; first += most)
        link_send(trade->partner, strips + first * numbers, MIN(count - first, most) * strip_bytes(trade));
    trade->bytes_sent += count * strip_bytes(trade);
    return NDLIFE_OK;
}

/* An empty message is the end. */
static void give(struct trade *trade) {
    struct box box;
    if (!is_owed(trade, trade->slab->team->link.rank, trade->partner, &box)) return;
    if (!trade->status)
        trade->status = ndlife_world_visit_strips(trade->slab->world, box.min, box.max, send_strips, trade);
    link_send(trade->partner, NULL, 0);
}

static void take(struct trade *trade) {
    struct box box;
    if (!is_owed(trade, trade->partner, trade->slab->team->link.rank, &box)) return;
    int64_t strips[BATCH_NUMBERS];
    for (size_t bytes; (bytes = link_receive(trade->partner, strips, sizeof strips));)
        if (!trade->status)
            trade->status = ndlife_world_add_strips(trade->slab->world, strips, bytes / strip_bytes(trade));
}

static void meet(struct trade *trade, unsigned distance, bool upwards) {
    const struct link *link = &trade->slab->team->link;
    if (upwards ? link->rank + distance >= link->ranks : link->rank < distance) return;
    trade->partner = upwards ? link->rank + distance : link->rank - distance;
    (upwards ? give : take)(trade);
    (upwards ? take : give)(trade);
}

/* The pairs at each distance meet in two shifts, in each of which no rank has two partners. */
static void meet_all(struct trade *trade) {
    const struct link *link = &trade->slab->team->link;
    for (unsigned distance = 1; distance < link->ranks; distance++) {
        bool upwards_first = link->rank / distance % 2 == 0;
        meet(trade, distance, upwards_first);
        meet(trade, distance, !upwards_first);
    }
}

ndlife_status slab_fetch(struct slab *slab, const struct layout *layout, uint64_t halo, uint64_t *bytes_sent) {
    struct trade trade = {.slab = slab, .layout = layout, .halo = halo};
    meet_all(&trade);
    *bytes_sent += trade.bytes_sent;
    return trade.status;
}

ndlife_status slab_fetch_faces(struct slab *slab, uint64_t *bytes_sent) {
    struct trade trade = {.slab = slab};
    for (unsigned face = 0; face < 2 * slab->layout->dims; face++) {
        trade.box = whole_lattice;
        if (face % 2)
            trade.box.min[face / 2] = INT64_MAX - (slab->layout->range - 1);
        else
            trade.box.max[face / 2] = INT64_MIN + (slab->layout->range - 1);
        meet_all(&trade);
    }
    *bytes_sent += trade.bytes_sent;
    return trade.status;
}

static ndlife_status clear_between(struct slab *slab, int64_t min, int64_t max) {
    struct box box = whole_lattice;
    box.min[slab->layout->axis] = min;
    box.max[slab->layout->axis] = max;
    return ndlife_world_clear(slab->world, box.min, box.max);
}

ndlife_status slab_trim(struct slab *slab) {
    struct box own = layout_slab(slab->layout, slab->team->link.rank, 0);
    int64_t min = own.min[slab->layout->axis], max = own.max[slab->layout->axis];
    if (min > INT64_MIN) TRY(clear_between(slab, INT64_MIN, min - 1));
    return max < INT64_MAX ? clear_between(slab, max + 1, INT64_MAX) : NDLIFE_OK;
}
