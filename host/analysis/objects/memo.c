#include "analysis/objects/memo.h"

#include "common/hash.h"

#include <string.h>

/* It is followed by the cells, the parts, and the part of each cell. */
struct entry {
    uint64_t hash, variant, cell_count, part_count;
    int32_t walls[2][OBJECT_MAX_DIMS];
    uint64_t cells[];
};

static uint64_t hash_of(struct memo_key key) {
    const struct phase *phase = key.phase;
    uint64_t hash = key.variant;
    for (unsigned axis = 0; axis < OBJECT_MAX_DIMS; axis++)
        hash += ((uint64_t)phase->frame.walls[0][axis] * 31 + (uint64_t)phase->frame.walls[1][axis]) << 8 * axis;
    for (size_t i = 0; i < phase->cells.count; i++) hash = (hash ^ hash >> 32 ^ phase->cells.items[i]) * GOLDEN_GAMMA;
    return mix64(hash);
}

static struct entry *entry_in(const struct memo *memo, uint64_t slot) {
    return (struct entry *)&memo->entries.items[slot - 1];
}

static struct parts parts_of(const struct entry *entry) {
    const struct part *items = (const struct part *)(entry->cells + entry->cell_count);
    return (struct parts){entry->part_count, items, (const uint32_t *)(items + entry->part_count)};
}

bool memo_find(const struct memo *memo, struct memo_key key, struct parts *parts) {
    if (!memo->count) return false;
    const struct phase *phase = key.phase;
    uint64_t hash = hash_of(key), slot;
    for (size_t at = hash; (slot = memo->slots.items[at & (memo->slots.count - 1)]); at++) {
        const struct entry *entry = entry_in(memo, slot);
        if (entry->hash != hash || entry->variant != key.variant || entry->cell_count != phase->cells.count ||
            memcmp(entry->walls, phase->frame.walls, sizeof entry->walls) != 0 ||
            memcmp(entry->cells, phase->cells.items, phase->cells.count * sizeof(uint64_t)) != 0)
            continue;
        *parts = parts_of(entry);
        return true;
    }
    return false;
}

static void enter(const struct memo *memo, word_list *slots, uint64_t slot) {
    size_t at = entry_in(memo, slot)->hash;
    while (slots->items[at & (slots->count - 1)]) at++;
    slots->items[at & (slots->count - 1)] = slot;
}

static ndlife_status grow(struct memo *memo, ndlife_context *context) {
    word_list slots = {0};
    TRY(RESIZE(context, slots, MAX(2 * memo->slots.count, 256)));
    for (size_t i = 0; i < memo->slots.count; i++)
        if (memo->slots.items[i]) enter(memo, &slots, memo->slots.items[i]);
    memory_free(context, memo->slots.items);
    memo->slots = slots;
    return NDLIFE_OK;
}

ndlife_status memo_add(struct memo *memo, ndlife_context *context, struct memo_key key, struct parts *parts) {
    if (2 * memo->count >= memo->slots.count) TRY(grow(memo, context));
    size_t cells = key.phase->cells.count, part_bytes = parts->count * sizeof(struct part), start = memo->entries.count;
    size_t bytes = sizeof(struct entry) + cells * (sizeof(uint64_t) + sizeof(uint32_t)) + part_bytes;
    TRY(RESIZE(context, memo->entries, start + DIVIDE_UP(bytes, sizeof(uint64_t))));
    struct entry *entry = entry_in(memo, start + 1);
    *entry = (struct entry){hash_of(key), key.variant, cells, parts->count, {{0}}};
    memcpy(entry->walls, key.phase->frame.walls, sizeof entry->walls);
    memcpy(entry->cells, key.phase->cells.items, cells * sizeof(uint64_t));
    char *rest = memcpy(entry->cells + cells, parts->items, part_bytes);
    memcpy(rest + part_bytes, parts->of_cell, cells * sizeof(uint32_t));
    enter(memo, &memo->slots, start + 1);
    memo->count++;
    *parts = parts_of(entry);
    return NDLIFE_OK;
}

void memo_free(struct memo *memo, ndlife_context *context) {
    memory_free(context, memo->entries.items);
    memory_free(context, memo->slots.items);
    *memo = (struct memo){0};
}
