#include "analysis/repeat.h"

#include "analysis/torus_repeat.h"
#include "base/memory.h"
#include "common/hash.h"
#include "world/compact.h"
#include "world/operand.h"
#include "world/placement.h"

#include <string.h>

static bool is_plain_torus(const struct grid *grid) {
    return grid->topology == TORUS && grid_is_plain(grid);
}

/* A shift keeps cells in output order, so the hash takes each cell's offset from the first, on the unbounded axes. */
struct shape_hasher {
    const struct rule *rule;
    struct shape *shape;
    int64_t first[NDLIFE_MAX_DIMS];
};

static ndlife_status add_to_shape(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct shape_hasher *hasher = user;
    unsigned dims = hasher->rule->dims;
    for (unsigned axis = 0; !hasher->shape->size && axis < dims; axis++)
        if (!hasher->rule->grid.sides[axis]) hasher->first[axis] = cells[axis];
    hasher->shape->size += count;
    uint64_t sum = 0;
    for (; count--; cells += dims) {
        uint64_t hash = GOLDEN_GAMMA * *states++;
        for (unsigned axis = 0; axis < dims; axis++)
            hash = hash * GOLDEN_GAMMA + ((uint64_t)cells[axis] - (uint64_t)hasher->first[axis]);
        sum += mix64(hash);
    }
    hasher->shape->hash += sum;
    return NDLIFE_OK;
}

ndlife_status world_shape(ndlife_world *world, struct shape *shape) {
    *shape = (struct shape){0};
    TRY(world_ensure_engine(world, 0));
    struct engine *engine = world->engine;
    if (engine->type->compact) return engine->type->compact->shape(engine, &shape->size, &shape->hash);
    if (is_plain_torus(&world->rule.grid)) return torus_shape(world, shape);
    if (engine->type->tree) TRY(world_check_listable(world, &whole_lattice));
    ndlife_cursor *cursor;
    TRY(ndlife_world_read(world, NULL, NULL, &cursor));
    ndlife_status status =
        cursor_drain_states(cursor, add_to_shape, &(struct shape_hasher){.rule = &world->rule, .shape = shape});
    ndlife_cursor_free(cursor);
    return status;
}

/* One of the two worlds that are being compared. */
struct reader {
    ndlife_cursor *cursor;
    size_t count;
    int64_t cells[BATCH_NUMBERS];
    uint8_t states[BATCH_NUMBERS];
};

/* Stops short of a full batch only at the end, so that both readers stay in step. */
static ndlife_status read_batch(struct reader *reader, unsigned dims) {
    size_t capacity = BATCH_NUMBERS / dims, count = 1;
    for (reader->count = 0; count && reader->count < capacity; reader->count += count)
        TRY(ndlife_cursor_next_states(reader->cursor, reader->cells + reader->count * dims,
                                      reader->states + reader->count, capacity - reader->count, &count));
    return NDLIFE_OK;
}

/* The first cells of the two worlds give the shift, on the axes that can have one. */
static ndlife_status compare_cells(const ndlife_world *world, struct reader *earlier, struct reader *later,
                                   unsigned movable_axes, struct match *match) {
    unsigned dims = world->rule.dims;
    for (bool is_first = true;; is_first = false) {
        TRY(context_check_cancel(world->context));
        TRY(read_batch(earlier, dims));
        TRY(read_batch(later, dims));
        match->is_copy = earlier->count == later->count && !memcmp(earlier->states, later->states, later->count);
        if (!match->is_copy || !later->count) return NDLIFE_OK;
        for (unsigned axis = 0; axis < dims; axis++) {
            if (is_first && axis < movable_axes && !world->rule.grid.sides[axis])
                match->shift[axis] = (int64_t)((uint64_t)later->cells[axis] - (uint64_t)earlier->cells[axis]);
            match->has_moved |= match->shift[axis] != 0;
            for (size_t i = axis; i < later->count * dims; i += dims) {
                int64_t shift;
                bool overflows = __builtin_sub_overflow(later->cells[i], earlier->cells[i], &shift);
                match->is_copy &= !overflows && shift == match->shift[axis];
            }
        }
        if (!match->is_copy) return NDLIFE_OK;
    }
}

static ndlife_status match_in_order(ndlife_world *earlier, ndlife_world *later, struct match *match) {
    *match = (struct match){0};
    struct reader before, after;
    unsigned dims = later->rule.dims, symmetric_axes;
    TRY(world_read_classes(earlier, &before.cursor, &symmetric_axes));
    ndlife_status status = world_read_classes(later, &after.cursor, &symmetric_axes);
    if (!status) {
        status = compare_cells(later, &before, &after, dims - symmetric_axes, match);
        ndlife_cursor_free(after.cursor);
    }
    ndlife_cursor_free(before.cursor);
    return status;
}

ndlife_status worlds_match(ndlife_world *earlier, ndlife_world *later, struct match *match) {
    TRY(match_in_order(earlier, later, match));
    return !match->is_copy && is_plain_torus(&later->rule.grid) ? torus_match(earlier, later, match) : NDLIFE_OK;
}

struct history_entry {
    uint64_t hash, number; /* the index plus 1; 0 marks a free slot */
};

static size_t slot_after(const struct history *history, uint64_t slot) {
    return (slot + 1) & (history->capacity - 1);
}

static void insert(struct history *history, struct history_entry entry) {
    size_t slot = slot_after(history, entry.hash);
    while (history->slots[slot].number) slot = slot_after(history, slot);
    history->slots[slot] = entry;
}

static ndlife_status grow(struct history *history) {
    struct history larger = *history;
    larger.capacity = MAX(2 * history->capacity, 256);
    larger.slots = memory_new(history->context, larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return NDLIFE_OUT_OF_MEMORY;
    for (size_t slot = 0; slot < history->capacity; slot++)
        if (history->slots[slot].number) insert(&larger, history->slots[slot]);
    history_free(history);
    *history = larger;
    return NDLIFE_OK;
}

ndlife_status history_add(struct history *history, uint64_t hash, confirm_fn *confirm, void *user) {
    if (2 * history->count >= history->capacity) TRY(grow(history));
    bool repeats = false;
    for (size_t slot = slot_after(history, hash); history->slots[slot].number && !repeats;
         slot = slot_after(history, slot))
        if (history->slots[slot].hash == hash) TRY(confirm(user, history->slots[slot].number - 1, &repeats));
    insert(history, (struct history_entry){hash, ++history->count});
    return NDLIFE_OK;
}

void history_free(struct history *history) {
    memory_free(history->context, history->slots);
    *history = (struct history){.context = history->context};
}
