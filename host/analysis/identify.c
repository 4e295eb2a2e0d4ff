/* Steps a copy of a world until it dies out or repeats. */
#include "analysis/identify.h"

#include "analysis/repeat.h"
#include "world/world.h"

#include <string.h>

enum { DEFAULT_SIZE = 1000000, DEFAULT_GROWTH = 10 };

struct identifier {
    ndlife_world *start, *current;
    uint64_t hash_mask;
    struct history history;
    ndlife_identity *identity;
    uint64_t size; /* of the latest generation, in cells or classes */
};

const char *ndlife_kind_name(ndlife_kind kind) {
    static const char *const names[] = {"unknown", "extinct", "still life", "oscillator", "spaceship"};
    return names[(size_t)kind < COUNT_OF(names) ? kind : NDLIFE_KIND_UNKNOWN];
}

/* Replays the start for so many generations, and sets the identity if the current world is a shifted copy of that. */
static ndlife_status confirm(void *user, uint64_t generations, bool *repeats) {
    struct identifier *identifier = user;
    ndlife_world *replay;
    struct match match;
    TRY(ndlife_world_copy(identifier->start, &replay));
    ndlife_status status = ndlife_world_step(replay, generations);
    if (!status) status = worlds_match(replay, identifier->current, &match);
    ndlife_world_free(replay);
    if (status || !match.is_copy) return status;
    ndlife_identity *found = identifier->identity;
    found->first_generation = identifier->start->generation + generations;
    found->period = identifier->current->generation - found->first_generation;
    found->kind = found->period == 1 ? NDLIFE_KIND_STILL_LIFE : NDLIFE_KIND_OSCILLATOR;
    if (match.has_moved) found->kind = NDLIFE_KIND_SPACESHIP;
    memcpy(found->shift, match.shift, sizeof found->shift);
    *repeats = true;
    return NDLIFE_OK;
}

static ndlife_status examine(struct identifier *identifier) {
    struct shape shape;
    TRY(world_shape(identifier->current, &shape));
    identifier->size = shape.size;
    if (shape.size) return history_add(&identifier->history, shape.hash & identifier->hash_mask, confirm, identifier);
    *identifier->identity =
        (ndlife_identity){.kind = NDLIFE_KIND_EXTINCT, .first_generation = identifier->current->generation};
    return NDLIFE_OK;
}

ndlife_status world_identify(ndlife_world *world, const uint64_t *limit, uint64_t hash_mask,
                             ndlife_identity *identity) {
    *identity = (ndlife_identity){.kind = NDLIFE_KIND_UNKNOWN};
    struct identifier identifier = {
        .start = world, .hash_mask = hash_mask, .history = {.context = world->context}, .identity = identity};
    TRY(ndlife_world_copy(world, &identifier.current));
    ndlife_status status = examine(&identifier);
    uint64_t most_steps = limit ? *limit : NDLIFE_DEFAULT_IDENTIFY_LIMIT;
    bool may_grow_freely = limit || identifier.size > UINT64_MAX / DEFAULT_GROWTH;
    uint64_t most_size = may_grow_freely ? UINT64_MAX : MAX(DEFAULT_SIZE, DEFAULT_GROWTH * identifier.size);
    uint64_t done = 0;
    for (; !status && !identity->kind && done < most_steps && identifier.size <= most_size; done++) {
        status = ndlife_world_step(identifier.current, 1);
        if (!status) status = examine(&identifier);
    }
    if (!identity->kind) identity->gave_up = done < most_steps ? NDLIFE_STOP_POPULATION : NDLIFE_STOP_GENERATION;
    identity->last_generation = identifier.current->generation;
    history_free(&identifier.history);
    ndlife_world_free(identifier.current);
    return status;
}

ndlife_status ndlife_world_identify(ndlife_world *world, const uint64_t *limit, ndlife_identity *identity) {
    return world_identify(world, limit, UINT64_MAX, identity);
}
