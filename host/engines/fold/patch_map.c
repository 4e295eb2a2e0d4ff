#include "engines/fold/patch_map.h"

#include "base/memory.h"
#include "base/watch.h"
#include "common/hash.h"
#include "engines/keys/key_sort.h"

#include <string.h>

void patch_map_free(struct patch_map *map) {
    for (size_t i = 0; i < map->count; i++) memory_free(map->context, map->patches[i].cells);
    memory_free(map->context, map->patches);
    memory_free(map->context, map->index);
    *map = patch_map_like(map);
}

static uint32_t *slot_of(const struct patch_map *map, const struct patch_coordinates *coordinates) {
    uint64_t hash = 0;
    for (unsigned axis = 0; axis < map->own_axes; axis++) hash = hash * GOLDEN_GAMMA + (uint64_t)coordinates->at[axis];
    for (hash = mix64(hash);; hash++) {
        uint32_t *slot = &map->index[hash & (2 * map->capacity - 1)];
        if (!*slot || !memcmp(&map->patches[*slot - 1].coordinates, coordinates, sizeof *coordinates)) return slot;
    }
}

const struct frozen *patch_map_cells(const struct patch_map *map, const struct patch_coordinates *coordinates) {
    uint32_t number = map->count ? *slot_of(map, coordinates) : 0;
    return number ? map->patches[number - 1].cells : NULL;
}

static ndlife_status grow(struct patch_map *map) {
    size_t capacity = MAX(2 * map->capacity, 16);
    if (capacity > UINT32_MAX)
        return FAIL(map->context, NDLIFE_OUT_OF_MEMORY, "out of memory: fold holds at most 2^31 patches");
    struct patch *patches = memory_resize(map->context, map->patches, capacity, sizeof *patches);
    if (!patches) return NDLIFE_OUT_OF_MEMORY;
    map->patches = patches;
    uint32_t *index = memory_new(map->context, 2 * capacity, sizeof *index);
    if (!index) return NDLIFE_OUT_OF_MEMORY;
    memory_free(map->context, map->index);
    map->index = index;
    map->capacity = capacity;
    struct watch watch = {.context = map->context};
    for (size_t i = 0; i < map->count; i++) {
        TRY(watch_tick(&watch, 1));
        *slot_of(map, &patches[i].coordinates) = (uint32_t)i + 1;
    }
    return NDLIFE_OK;
}

ndlife_status patch_map_insert(struct patch_map *map, const struct patch_coordinates *coordinates, size_t *number) {
    if (map->count == map->capacity) TRY(grow(map));
    uint32_t *slot = slot_of(map, coordinates);
    if (!*slot) {
        map->patches[map->count++] = (struct patch){.coordinates = *coordinates};
        *slot = (uint32_t)map->count;
        if (map->count % 4096 == 0) TRY(context_check_cancel(map->context));
    }
    *number = *slot - 1;
    return NDLIFE_OK;
}

ndlife_status patch_map_copy(const struct patch_map *map, struct patch_map *copy) {
    *copy = patch_map_like(map);
    struct watch watch = {.context = map->context};
    for (const struct patch *patch = map->patches; patch && patch < map->patches + map->count; patch++) {
        if (!patch->cells) continue;
        size_t number, bytes = sizeof *patch->cells + patch->cells->size * sizeof(uint64_t);
        TRY(watch_tick(&watch, patch->cells->size));
        TRY(patch_map_insert(copy, &patch->coordinates, &number));
        struct frozen *cells = memory_new(map->context, bytes, 1);
        if (!cells) return NDLIFE_OUT_OF_MEMORY;
        copy->patches[number].cells = memcpy(cells, patch->cells, bytes);
    }
    return NDLIFE_OK;
}

/* Flipping it makes signed coordinates sort as unsigned numbers. */
#define SIGN_BIT (UINT64_C(1) << 63)

/* Each key is a patch's coordinates, with a word for each own axis. */
static ndlife_status sort_coordinates(const struct patch_map *map, uint64_t *keys, size_t *count) {
    uint64_t *word = keys;
    for (size_t i = 0; i < map->count; i++) {
        if (!map->patches[i].cells) continue;
        for (unsigned axis = 0; axis < map->own_axes; axis++)
            *word++ = (uint64_t)map->patches[i].coordinates.at[axis] ^ SIGN_BIT;
        ++*count;
    }
    return keys_sort_distinct(map->context, keys, count, map->own_axes * sizeof *keys);
}

static ndlife_status list_patches(const struct patch_map *map, const uint64_t *keys, size_t count, struct patch *list) {
    struct watch watch = {.context = map->context};
    for (size_t i = 0; i < count; i++) {
        TRY(watch_tick(&watch, 1));
        struct patch_coordinates coordinates = {0};
        for (unsigned axis = 0; axis < map->own_axes; axis++) coordinates.at[axis] = (int64_t)(*keys++ ^ SIGN_BIT);
        list[i] = map->patches[*slot_of(map, &coordinates) - 1];
    }
    return NDLIFE_OK;
}

ndlife_status patch_map_sorted(const struct patch_map *map, struct patch **list, size_t *count) {
    *count = 0;
    *list = NULL;
    uint64_t *keys = memory_new(map->context, map->count, map->own_axes * sizeof *keys);
    ndlife_status status = keys ? sort_coordinates(map, keys, count) : NDLIFE_OUT_OF_MEMORY;
    struct patch *patches = status ? NULL : memory_new(map->context, *count, sizeof *patches);
    if (!status) status = patches ? list_patches(map, keys, *count, patches) : NDLIFE_OUT_OF_MEMORY;
    memory_free(map->context, keys);
    if (status)
        memory_free(map->context, patches);
    else
        *list = patches;
    return status;
}

size_t patch_map_words(const struct patch_map *map) {
    size_t words = 0;
    for (size_t i = 0; i < map->count; i++) words += map->patches[i].cells ? map->patches[i].cells->size : 0;
    return words;
}

uint32_t patch_map_farthest(const struct patch_map *map) {
    uint32_t farthest = 0;
    for (size_t i = 0; i < map->count; i++) {
        const struct frozen *cells = map->patches[i].cells;
        if (cells) farthest = MAX(farthest, node_farthest(cells->words + cells->root));
    }
    return farthest;
}
