/* A breadth-first search. Negating x, and swapping two neighbouring axes, lead to every turn. */
#include "base/orientations.h"

#include "base/memory.h"
#include "common/hash.h"

typedef unsigned __int128 hash128;

struct search {
    ndlife_context *context;
    const struct strip_source *pattern;
    unsigned dims;
    const struct box *bounds;

    struct turn *turns;
    size_t count;

    /* An open-addressing set of the hashes of the shapes found and of the turns tried. 0 marks a free slot. */
    hash128 *seen;
    size_t seen_count, seen_capacity;
};

static hash128 hash_numbers(uint64_t seed, const int64_t *numbers, unsigned count) {
    uint64_t high = seed, low = ~seed;
    for (unsigned i = 0; i < count; i++) {
        high = digest_step(high, (uint64_t)numbers[i]);
        low = digest_step(low, (uint64_t)numbers[i]);
    }
    return (hash128)high << 64 | low | 1;
}

/* Adds each aligned word of cells times a hash of its position. That is linear in the bits, so it does not matter how
 * the cells are cut into strips. */
static ndlife_status add_to_hash(void *user, const struct strips *strips) {
    hash128 *sum = user;
    FOR_EACH_STRIP (strip, strips) {
        hash128 row = hash_numbers(strips->decay + 1, strip + 1, strips->dims - 1);
        hash128 bits = (hash128)strip_mask(strip, strips->dims) << (uint64_t)strip[0] % 64;
        for (uint64_t word = (uint64_t)strip[0] / 64; bits; bits >>= 64, word++) {
            int64_t key[] = {(int64_t)(row >> 64), (int64_t)row};
            *sum += hash_numbers(word, key, COUNT_OF(key)) * (uint64_t)bits;
        }
    }
    return NDLIFE_OK;
}

/* Of the turned pattern, with its lowest corner at the origin. */
static ndlife_status hash_shape(const struct search *search, const struct turn *turn, hash128 *hash) {
    struct transform transform = {.dims = search->dims, .turn = *turn};
    for (unsigned axis = 0; axis < search->dims; axis++)
        transform.offset[axis] = turn->negates[axis] ? search->bounds->max[turn->from[axis]]
                                                     : (int64_t)(0 - (uint64_t)search->bounds->min[turn->from[axis]]);
    *hash = 1;
    return strips_transform(search->context, search->pattern, &transform, add_to_hash, hash);
}

static hash128 hash_turn(const struct turn *turn, unsigned dims) {
    int64_t numbers[NDLIFE_MAX_DIMS];
    for (unsigned axis = 0; axis < dims; axis++) numbers[axis] = 2 * turn->from[axis] + turn->negates[axis];
    return hash_numbers(0, numbers, dims);
}

static hash128 *slot_for(hash128 *slots, size_t capacity, hash128 hash) {
    size_t slot = (uint64_t)(hash >> 64) & (capacity - 1);
    while (slots[slot] && slots[slot] != hash) slot = (slot + 1) & (capacity - 1);
    return &slots[slot];
}

static ndlife_status grow(struct search *search) {
    size_t capacity = MAX(2 * search->seen_capacity, 64);
    struct turn *turns = memory_resize(search->context, search->turns, capacity / 4 + 1, sizeof *turns);
    if (!turns) return NDLIFE_OUT_OF_MEMORY;
    search->turns = turns;
    hash128 *seen = memory_new(search->context, capacity, sizeof *seen);
    if (!seen) return NDLIFE_OUT_OF_MEMORY;
    for (size_t slot = 0; slot < search->seen_capacity; slot++)
        if (search->seen[slot]) *slot_for(seen, capacity, search->seen[slot]) = search->seen[slot];
    memory_free(search->context, search->seen);
    search->seen = seen;
    search->seen_capacity = capacity;
    return NDLIFE_OK;
}

/* Whether the hash was not there yet. */
static bool insert(struct search *search, hash128 hash) {
    hash128 *slot = slot_for(search->seen, search->seen_capacity, hash);
    if (*slot) return false;
    *slot = hash;
    search->seen_count++;
    return true;
}

static ndlife_status try_turn(struct search *search, const struct turn *turn) {
    if (2 * (search->seen_count + 2) > search->seen_capacity) TRY(grow(search));
    if (!insert(search, hash_turn(turn, search->dims))) return NDLIFE_OK;
    hash128 hash;
    TRY(hash_shape(search, turn, &hash));
    if (!insert(search, hash)) return NDLIFE_OK;
    if (search->count == MOST_ORIENTATIONS)
        return FAIL(search->context, NDLIFE_BAD_INPUT, "the pattern has more than %d orientations, too many to list",
                    MOST_ORIENTATIONS);
    search->turns[search->count++] = *turn;
    return NDLIFE_OK;
}

static ndlife_status try_neighbours(struct search *search, struct turn turn) {
    TRY(context_check_cancel(search->context));
    struct turn next = turn;
    next.negates[0] = !turn.negates[0];
    TRY(try_turn(search, &next));
    for (unsigned axis = 1; axis < search->dims; axis++) {
        next = turn;
        for (unsigned i = 0; i < 2; i++) {
            next.from[axis - i] = turn.from[axis - !i];
            next.negates[axis - i] = turn.negates[axis - !i];
        }
        TRY(try_turn(search, &next));
    }
    return NDLIFE_OK;
}

ndlife_status orientations_list(ndlife_context *context, const struct strip_source *pattern, unsigned dims,
                                const struct box *bounds, struct turn **turns, size_t *count) {
    struct search search = {.context = context, .pattern = pattern, .dims = dims, .bounds = bounds};
    struct turn first = no_turn();
    ndlife_status status = try_turn(&search, &first);
    for (size_t i = 0; !status && i < search.count; i++) status = try_neighbours(&search, search.turns[i]);
    memory_free(context, search.seen);
    if (status) memory_free(context, search.turns);
    *turns = status ? NULL : search.turns;
    *count = status ? 0 : search.count;
    return status;
}
