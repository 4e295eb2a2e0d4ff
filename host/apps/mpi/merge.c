/* The ranks' cursors as one, with a parcel of cells from each at a time. */
#include "apps/mpi/outlet.h"
#include "base/memory.h"

#include <string.h>

struct inlet {
    size_t used;
    bool has_ended;
    struct parcel parcel;
};

struct merge {
    struct team *team;
    uint64_t name;
    unsigned dims;
    struct inlet inlets[];
};

static bool comes_before(const int64_t *a, const int64_t *b, unsigned dims) {
    unsigned axis = dims - 1;
    while (axis && a[axis] == b[axis]) axis--;
    return a[axis] < b[axis];
}

static ndlife_status refill(struct merge *self, unsigned rank) {
    struct team *team = self->team;
    struct inlet *inlet = &self->inlets[rank];
    struct parcel *parcel = &inlet->parcel;
    if (rank) {
        team->order->other = self->name;
        TRY(order_one(team, rank, FETCH, 0));
        link_receive(rank, parcel, sizeof *parcel);
    } else {
        outlet_fill(team, self->name, parcel);
    }
    if (parcel->status) parcel->count = 0;
    inlet->used = 0;
    inlet->has_ended = !parcel->status && !parcel->count;
    return parcel->status ? team_blame(team, &parcel->failure) : NDLIFE_OK;
}

static const int64_t *head_of(const struct merge *self, const struct inlet *inlet) {
    return inlet->parcel.cells + inlet->used * self->dims;
}

/* The inlet whose cell is next, and the first cell of any other; each null if there is none. */
static ndlife_status find_next(struct merge *self, struct inlet **first, const int64_t **rival) {
    for (unsigned rank = 0; rank < self->team->link.ranks; rank++) {
        struct inlet *inlet = &self->inlets[rank];
        if (!inlet->has_ended && inlet->used == inlet->parcel.count) TRY(refill(self, rank));
        if (inlet->has_ended) continue;
        if (!*first || comes_before(head_of(self, inlet), head_of(self, *first), self->dims)) {
            *rival = *first ? head_of(self, *first) : NULL;
            *first = inlet;
        } else if (!*rival || comes_before(head_of(self, inlet), *rival, self->dims)) {
            *rival = head_of(self, inlet);
        }
    }
    return NDLIFE_OK;
}

static ndlife_status next_merged(void *state, int64_t *cells, size_t capacity, size_t *count) {
    struct merge *self = state;
    unsigned dims = self->dims;
    for (*count = 0; *count < capacity;) {
        struct inlet *inlet = NULL;
        const int64_t *rival = NULL;
        TRY(find_next(self, &inlet, &rival));
        if (!inlet) break;
        const int64_t *head = head_of(self, inlet);
        size_t run = MIN(capacity - *count, inlet->parcel.count - inlet->used);
        if (rival && !comes_before(head + (run - 1) * dims, rival, dims))
            for (run = 1; comes_before(head + run * dims, rival, dims);) run++;
        memcpy(cells + *count * dims, head, run * dims * sizeof *cells);
        inlet->used += run;
        *count += run;
    }
    return NDLIFE_OK;
}

static void free_merged(void *state) {
    struct merge *self = state;
    self->team->order->other = self->name;
    (void)order_all(self->team, CLOSE, 0);
    memory_free(self->team->front, self);
}

ndlife_status merge_open(struct slab *slab, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source source = {.next = next_merged, .free = free_merged};
    struct team *team = slab->team;
    struct merge *self = memory_new(team->front, 1, sizeof *self + team->link.ranks * sizeof *self->inlets);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct merge){team, ++team->names_given, slab->layout->dims};
    team->order->slab = slab->name;
    team->order->other = self->name;
    team->order->box = *box;
    ndlife_status status = order_all(team, OPEN, sizeof *box);
    if (!status) return cursor_new(team->front, self->dims, &source, self, cursor);
    memory_free(team->front, self);
    return status;
}
