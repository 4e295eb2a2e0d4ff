#include "analysis/objects/sites.h"

#include "common/hash.h"

#include <string.h>

bool table_depends_on(const struct rule *rule, int x, int y) {
    for (unsigned arrangement = 0; arrangement < ARRANGEMENTS; arrangement++)
        if (rule_table_holds(rule, arrangement) != rule_table_holds(rule, arrangement ^ arrangement_bit(x, y)))
            return true;
    return false;
}

struct listing {
    struct sites *sites;
    const struct space *space;
};

static ndlife_status add_influence(void *user, const int64_t *offset) {
    const struct listing *listing = user;
    const struct space *space = listing->space;
    struct influence influence = {.weight = 1};
    bool is_own = true;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        influence.step += cell_step(space, axis, space->range - offset[axis]);
        is_own &= !offset[axis];
    }
    if (is_own) {
        listing->sites->influences.items[0].step = influence.step;
        return NDLIFE_OK;
    }
    if (space->rule->has_table) {
        if (!table_depends_on(space->rule, (int)offset[0], (int)offset[1])) return NDLIFE_OK;
        influence.weight = arrangement_bit((int)offset[0], (int)offset[1]);
    }
    return APPEND(space->context, listing->sites->influences, influence);
}

ndlife_status sites_init(struct sites *sites, const struct space *space) {
    TRY(APPEND(space->context, sites->influences, (struct influence){0}));
    // A quiet context, since only the caller's own thread may ask about cancellation.
    ndlife_context quiet = {0};
    return rule_visit_offsets(&quiet, space->rule, add_influence, &(struct listing){sites, space});
}

void sites_free(struct sites *sites, const struct space *space) {
    memory_free(space->context, sites->influences.items);
    memory_free(space->context, sites->all.items);
    memory_free(space->context, sites->links.items);
    memory_free(space->context, sites->slots.items);
}

static bool goes_round(const struct space *space, const struct phase *phase, unsigned axis) {
    int32_t side = phase_side(space, phase, axis);
    return side && phase->size[axis] + 2 * space->range > side;
}

bool phase_meets_edge(const struct space *space, const struct phase *phase) {
    for (unsigned axis = 0; axis < space->dims; axis++)
        if (goes_round(space, phase, axis) || phase->frame.walls[0][axis] > -space->range ||
            phase->frame.walls[1][axis] < phase->size[axis] - 1 + space->range)
            return true;
    return false;
}

/* Wraps a position round a torus. False if it is behind a wall. */
static bool bring_inside(const struct sites *sites, const struct space *space, uint64_t *position) {
    for (unsigned axis = 0; axis < space->dims; axis++) {
        int32_t at = cell_coordinate(space, *position, axis), side = space->sides[axis];
        if (at < sites->frame.walls[0][axis] || at > sites->frame.walls[1][axis]) return false;
        if (sites->frame.wraps && side && at >= side) *position -= cell_step(space, axis, at - at % side);
    }
    return true;
}

static uint32_t *find_slot(const struct sites *sites, uint64_t position) {
    size_t mask = sites->slots.count - 1;
    for (size_t at = position * GOLDEN_GAMMA >> __builtin_clzll(mask);; at++) {
        uint32_t *slot = &sites->slots.items[at & mask];
        if (*slot == NO_INDEX || (sites->all.items[*slot].cell & ~(uint64_t)STATE_MASK) == position) return slot;
    }
}

/* Leaves the table at most half full with so many sites. */
static ndlife_status make_room(struct sites *sites, const struct space *space, size_t count) {
    if (2 * count <= sites->slots.count) return NDLIFE_OK;
    size_t slots = 256;
    while (slots < 2 * count) slots *= 2;
    if (slots >= NO_INDEX || sites->links.count >= NO_INDEX / 2)
        return FAIL(space->context, NDLIFE_OUT_OF_RANGE, "a cluster is too large for a census");
    TRY(RESERVE(space->context, sites->all, slots / 2));
    TRY(RESIZE(space->context, sites->slots, slots));
    memset(sites->slots.items, 0xff, slots * sizeof(uint32_t));
    for (uint32_t i = 0; i < sites->all.count; i++)
        *find_slot(sites, sites->all.items[i].cell & ~(uint64_t)STATE_MASK) = i;
    return NDLIFE_OK;
}

ndlife_status sites_fill(struct sites *sites, const struct space *space, const struct phase *phase, bool with_links) {
    sites->all.count = sites->links.count = sites->slots.count = 0;
    sites->frame = frame_widened(space, &phase->frame);
    bool meets_edge = phase_meets_edge(space, phase);
    TRY(make_room(sites, space, phase->cells.count * MIN(sites->influences.count, 16)));
    for (uint32_t cell = 0; cell < phase->cells.count; cell++) {
        uint64_t state = phase->cells.items[cell] & STATE_MASK, from = phase->cells.items[cell] - state;
        size_t count = state == 1 ? sites->influences.count : 1;
        TRY(watch_tick(space->watch, count));
        TRY(make_room(sites, space, sites->all.count + count));
        if (with_links) TRY(RESERVE(space->context, sites->links, sites->links.count + count));
        for (size_t i = 0; i < count; i++) {
            struct influence influence = sites->influences.items[i];
            uint64_t position = from + influence.step;
            if (meets_edge && !bring_inside(sites, space, &position)) continue;
            uint32_t *slot = find_slot(sites, position);
            if (*slot == NO_INDEX)
                sites->all.items[ *slot = (uint32_t)sites->all.count++] = (struct site){position, 0, NO_INDEX};
            struct site *site = &sites->all.items[*slot];
            site->sum += influence.weight;
            if (!i) site->cell |= state;
            if (!with_links) continue;
            sites->links.items[sites->links.count] = (struct link){cell, influence.weight, site->first_link};
            site->first_link = (uint32_t)sites->links.count++;
        }
    }
    return NDLIFE_OK;
}

ndlife_status sites_next_phase(const struct sites *sites, struct space *space, struct phase *next) {
    next->cells.count = 0;
    next->frame = sites->frame;
    for (size_t i = 0; i < sites->all.count; i++) {
        const struct site *site = &sites->all.items[i];
        unsigned state = site->cell & STATE_MASK, after = site_next_state(space->rule, state, site->sum);
        if (after) TRY(APPEND(space->context, next->cells, site->cell - state + after));
    }
    phase_sort(next);
    return phase_normalise(space, next);
}
