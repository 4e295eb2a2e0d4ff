#include "apps/mpi/outlet.h"

#include "base/memory.h"

struct outlet {
    struct outlet *next;
    uint64_t name;
    unsigned dims;
    ndlife_cursor *cursor;
    bool is_filled;
    struct parcel parcel;
};

static struct outlet **link_to(struct team *team, uint64_t name) {
    struct outlet **link = &team->outlets;
    while (*link && (*link)->name != name) link = &(*link)->next;
    return link;
}

static struct outlet *outlet_called(const struct team *team, uint64_t name) {
    struct outlet *outlet = team->outlets;
    while (outlet->name != name) outlet = outlet->next;
    return outlet;
}

void outlet_close(struct team *team, uint64_t name) {
    struct outlet **link = link_to(team, name), *outlet = *link;
    if (!outlet) return;
    *link = outlet->next;
    ndlife_cursor_free(outlet->cursor);
    memory_free(team->context, outlet);
}

static ndlife_status open_own(struct slab *slab, uint64_t name, const struct box *box) {
    struct outlet *outlet = *link_to(slab->team, name) = memory_new(slab->team->context, 1, sizeof *outlet);
    if (!outlet) return NDLIFE_OUT_OF_MEMORY;
    outlet->name = name;
    outlet->dims = slab->layout->dims;
    return ndlife_world_read(slab->world, box->min, box->max, &outlet->cursor);
}

/* Reading is how a full world gets saved, so it may pass the cap. */
ndlife_status outlet_open(struct slab *slab, uint64_t name, const struct box *box) {
    struct team *team = slab->team;
    size_t cap = team->context->memory_cap;
    team_lift_cap(team);
    ndlife_status status = team_agree(team, open_own(slab, name, box));
    team->context->memory_cap = cap;
    if (status) outlet_close(team, name);
    return status;
}

void outlet_fill(struct team *team, uint64_t name, struct parcel *parcel) {
    const struct outlet *outlet = outlet_called(team, name);
    parcel->status = ndlife_cursor_next(outlet->cursor, parcel->cells, PARCEL_NUMBERS / outlet->dims, &parcel->count);
    if (parcel->status) parcel->failure = team_note_cause(team, parcel->status);
}

/* The next parcel is made while rank 0 writes this one. */
void outlet_send(struct team *team, uint64_t name) {
    struct outlet *outlet = outlet_called(team, name);
    struct parcel *parcel = &outlet->parcel;
    if (!outlet->is_filled) outlet_fill(team, name, parcel);
    size_t bytes = parcel->status ? sizeof parcel->failure : parcel->count * outlet->dims * sizeof *parcel->cells;
    link_send(0, parcel, offsetof(struct parcel, cells) + bytes);
    if (!parcel->status && parcel->count) outlet_fill(team, name, parcel);
    outlet->is_filled = true;
}
