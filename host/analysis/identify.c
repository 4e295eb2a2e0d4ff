/* Finding the first generation that repeats an earlier one. A hash of each generation's shape suggests a repeat, and a
 * replay from the start confirms it cell by cell. A shift keeps cells in output order, so a shape is the cells'
 * distances from the first. A folded world is hashed without listing it, is compared by classes, and cannot move along
 * its folded axes. */
#include "analysis/identify.h"

#include "base/memory.h"
#include "common/hash.h"
#include "world/compact.h"
#include "world/placement.h"

#include <string.h>

enum { USUAL_SIZE = 1000000, USUAL_GROWTH = 10 };

/* The hashes so far, in an open-addressing table. */
struct history {
    struct sighting {
        uint64_t hash, step; /* steps count from 1, and 0 marks a free slot */
    } * slots;
    size_t capacity;
};

struct search {
    ndlife_world *start, *runner;
    uint64_t hash_mask;
    struct history history;
    ndlife_identity *identity;
    uint64_t size; /* of the latest generation, in cells or classes */
};

const char *ndlife_kind_name(ndlife_kind kind) {
    static const char *const names[] = {"unknown", "extinct", "still life", "oscillator", "spaceship"};
    return names[(size_t)kind < COUNT_OF(names) ? kind : NDLIFE_KIND_UNKNOWN];
}

static size_t slot_after(const struct history *history, uint64_t slot) {
    return (slot + 1) & (history->capacity - 1);
}

static void insert(struct history *history, struct sighting sighting) {
    size_t slot = slot_after(history, sighting.hash);
    while (history->slots[slot].step) slot = slot_after(history, slot);
    history->slots[slot] = sighting;
}

static ndlife_status make_room(ndlife_context *context, struct history *history, uint64_t sightings) {
    if (2 * sightings <= history->capacity) return NDLIFE_OK;
    struct history larger = {.capacity = MAX(2 * history->capacity, 256)};
    larger.slots = memory_new(context, larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return NDLIFE_OUT_OF_MEMORY;
    for (size_t slot = 0; slot < history->capacity; slot++)
        if (history->slots[slot].step) insert(&larger, history->slots[slot]);
    memory_free(context, history->slots);
    *history = larger;
    return NDLIFE_OK;
}

struct shape {
    unsigned dims;
    uint64_t size, hash;
    int64_t first[NDLIFE_MAX_DIMS];
};

static ndlife_status add_to_shape(void *user, const int64_t *cells, size_t count) {
    struct shape *shape = user;
    if (!shape->size) memcpy(shape->first, cells, shape->dims * sizeof *cells);
    shape->size += count;
    for (; count--; cells += shape->dims) {
        uint64_t hash = GOLDEN_GAMMA;
        for (unsigned axis = 0; axis < shape->dims; axis++)
            hash = hash * GOLDEN_GAMMA + ((uint64_t)cells[axis] - (uint64_t)shape->first[axis]);
        shape->hash += mix64(hash);
    }
    return NDLIFE_OK;
}

static ndlife_status drain_classes(ndlife_world *world, unsigned *symmetric_axes, cells_fn *take, void *user) {
    ndlife_cursor *cursor;
    TRY(world_read_classes(world, &cursor, symmetric_axes));
    ndlife_status status = cursor_drain(cursor, take, user);
    ndlife_cursor_free(cursor);
    return status;
}

static ndlife_status find_shape(ndlife_world *world, struct shape *shape) {
    *shape = (struct shape){.dims = world->rule.dims};
    TRY(world_ensure_engine(world, 0));
    struct engine *engine = world->engine;
    if (engine->type->compact) return engine->type->compact->shape(engine, &shape->size, &shape->hash);
    return engine_drain(engine, &whole_lattice, add_to_shape, shape);
}

/* Takes the later world's cells, and pulls as many of the earlier one's. */
struct comparison {
    ndlife_cursor *earlier;
    unsigned dims, symmetric_axes;
    bool has_shift, differs;
    int64_t *shift;
};

static ndlife_status compare_batch(void *user, const int64_t *cells, size_t count) {
    struct comparison *comparison = user;
    unsigned dims = comparison->dims;
    int64_t earlier[BATCH_NUMBERS];
    for (size_t pulled; count && !comparison->differs; count -= pulled, cells += pulled * dims) {
        TRY(ndlife_cursor_next(comparison->earlier, earlier, count, &pulled));
        comparison->differs = !pulled;
        for (size_t i = 0; i < pulled * dims; i++) {
            int64_t shift;
            comparison->differs |= __builtin_sub_overflow(cells[i], earlier[i], &shift);
            if (!comparison->has_shift && i < dims - comparison->symmetric_axes) comparison->shift[i] = shift;
            comparison->differs |= shift != comparison->shift[i % dims];
        }
        comparison->has_shift = true;
    }
    return NDLIFE_OK;
}

static ndlife_status compare(ndlife_world *earlier, ndlife_world *later, int64_t *shift, bool *same) {
    struct comparison comparison = {.dims = later->rule.dims, .shift = shift};
    int64_t cell[NDLIFE_MAX_DIMS];
    size_t left_over = 0;
    TRY(world_read_classes(earlier, &comparison.earlier, &comparison.symmetric_axes));
    ndlife_status status = drain_classes(later, &comparison.symmetric_axes, compare_batch, &comparison);
    if (!status) status = ndlife_cursor_next(comparison.earlier, cell, 1, &left_over);
    ndlife_cursor_free(comparison.earlier);
    *same = !comparison.differs && !left_over;
    return status;
}

/* Sets the identity if the runner is a shifted copy of the start after so many generations. */
static ndlife_status confirm(struct search *search, uint64_t generations) {
    ndlife_identity found = {.first_generation = search->start->generation + generations};
    ndlife_world *replay;
    bool same = false;
    TRY(ndlife_world_copy(search->start, &replay));
    ndlife_status status = ndlife_world_step(replay, generations);
    if (!status) status = compare(replay, search->runner, found.shift, &same);
    ndlife_world_free(replay);
    if (status || !same) return status;
    found.period = search->runner->generation - found.first_generation;
    found.kind = found.period == 1 ? NDLIFE_KIND_STILL_LIFE : NDLIFE_KIND_OSCILLATOR;
    for (unsigned axis = 0; axis < search->start->rule.dims; axis++)
        if (found.shift[axis]) found.kind = NDLIFE_KIND_SPACESHIP;
    *search->identity = found;
    return NDLIFE_OK;
}

static ndlife_status examine(struct search *search) {
    ndlife_world *runner = search->runner;
    struct history *history = &search->history;
    struct shape shape;
    TRY(find_shape(runner, &shape));
    if (!shape.size) {
        *search->identity = (ndlife_identity){.kind = NDLIFE_KIND_EXTINCT, .first_generation = runner->generation};
        return NDLIFE_OK;
    }
    search->size = shape.size;
    struct sighting now = {shape.hash & search->hash_mask, runner->generation - search->start->generation + 1};
    TRY(make_room(runner->context, history, now.step));
    for (size_t slot = slot_after(history, now.hash); history->slots[slot].step && !search->identity->kind;
         slot = slot_after(history, slot))
        if (history->slots[slot].hash == now.hash) TRY(confirm(search, history->slots[slot].step - 1));
    insert(history, now);
    return NDLIFE_OK;
}

ndlife_status world_identify(ndlife_world *world, const uint64_t *limit, uint64_t hash_mask,
                             ndlife_identity *identity) {
    *identity = (ndlife_identity){.kind = NDLIFE_KIND_UNKNOWN};
    struct search search = {.start = world, .hash_mask = hash_mask, .identity = identity};
    TRY(ndlife_world_copy(world, &search.runner));
    ndlife_status status = examine(&search);
    uint64_t most_steps = limit ? *limit : NDLIFE_DEFAULT_IDENTIFY_LIMIT;
    bool may_grow_freely = limit || search.size > UINT64_MAX / USUAL_GROWTH;
    uint64_t most_size = may_grow_freely ? UINT64_MAX : MAX(USUAL_SIZE, USUAL_GROWTH * search.size);
    for (uint64_t done = 0; !status && !identity->kind && done < most_steps && search.size <= most_size; done++) {
        status = ndlife_world_step(search.runner, 1);
        if (!status) status = examine(&search);
    }
    identity->last_generation = search.runner->generation;
    memory_free(world->context, search.history.slots);
    ndlife_world_free(search.runner);
    return status;
}

ndlife_status ndlife_world_identify(ndlife_world *world, const uint64_t *limit, ndlife_identity *identity) {
    return world_identify(world, limit, UINT64_MAX, identity);
}
