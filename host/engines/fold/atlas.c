#include "engines/fold/atlas.h"
#include "common/hash.h"

#include "base/memory.h"
#include "engines/keys/key_layout.h"
#include "engines/keys/key_sort.h"

#include <string.h>

void atlas_free(struct atlas *atlas) {
    for (size_t i = 0; i < atlas->count; i++) memory_free(atlas->context, atlas->patches[i].cells);
    memory_free(atlas->context, atlas->patches);
    memory_free(atlas->context, atlas->index);
    *atlas = atlas_like(atlas);
}

static uint32_t *slot_of(const struct atlas *atlas, const struct place *place) {
    uint64_t hash = 0;
    for (unsigned axis = 0; axis < atlas->own_axes; axis++) hash = hash * GOLDEN_GAMMA + (uint64_t)place->at[axis];
    for (hash = mix64(hash);; hash++) {
        uint32_t *slot = &atlas->index[hash & (2 * atlas->capacity - 1)];
        if (!*slot || !memcmp(&atlas->patches[*slot - 1].place, place, sizeof *place)) return slot;
    }
}

const struct frozen *atlas_cells(const struct atlas *atlas, const struct place *place) {
    uint32_t number = atlas->count ? *slot_of(atlas, place) : 0;
    return number ? atlas->patches[number - 1].cells : NULL;
}

static ndlife_status grow(struct atlas *atlas) {
    size_t capacity = MAX(2 * atlas->capacity, 16);
    if (capacity > UINT32_MAX)
        return FAIL(atlas->context, NDLIFE_OUT_OF_MEMORY, "out of memory: fold holds at most 2^31 patches");
    struct patch *patches = memory_resize(atlas->context, atlas->patches, capacity, sizeof *patches);
    if (!patches) return NDLIFE_OUT_OF_MEMORY;
    atlas->patches = patches;
    uint32_t *index = memory_new(atlas->context, 2 * capacity, sizeof *index);
    if (!index) return NDLIFE_OUT_OF_MEMORY;
    memory_free(atlas->context, atlas->index);
    atlas->index = index;
    atlas->capacity = capacity;
    struct watch watch = {.context = atlas->context};
    for (size_t i = 0; i < atlas->count; i++) {
        TRY(watch_tick(&watch, 1));
        *slot_of(atlas, &patches[i].place) = (uint32_t)i + 1;
    }
    return NDLIFE_OK;
}

ndlife_status atlas_claim(struct atlas *atlas, const struct place *place, size_t *number) {
    if (atlas->count == atlas->capacity) TRY(grow(atlas));
    uint32_t *slot = slot_of(atlas, place);
    if (!*slot) {
        atlas->patches[atlas->count++] = (struct patch){.place = *place};
        *slot = (uint32_t)atlas->count;
        if (atlas->count % 4096 == 0) TRY(context_check_cancel(atlas->context));
    }
    *number = *slot - 1;
    return NDLIFE_OK;
}

ndlife_status atlas_copy(const struct atlas *atlas, struct atlas *copy) {
    *copy = atlas_like(atlas);
    struct watch watch = {.context = atlas->context};
    for (const struct patch *patch = atlas->patches; patch && patch < atlas->patches + atlas->count; patch++) {
        if (!patch->cells) continue;
        size_t number, bytes = sizeof *patch->cells + patch->cells->size * sizeof(uint64_t);
        TRY(watch_tick(&watch, patch->cells->size));
        TRY(atlas_claim(copy, &patch->place, &number));
        struct frozen *cells = memory_new(atlas->context, bytes, 1);
        if (!cells) return NDLIFE_OUT_OF_MEMORY;
        copy->patches[number].cells = memcpy(cells, patch->cells, bytes);
    }
    return NDLIFE_OK;
}

/* Each key is a patch's place, with a word for each own axis. */
static ndlife_status sort_places(const struct atlas *atlas, uint64_t *keys, size_t *count) {
    uint64_t *word = keys;
    for (size_t i = 0; i < atlas->count; i++) {
        if (!atlas->patches[i].cells) continue;
        for (unsigned axis = 0; axis < atlas->own_axes; axis++) *word++ = place_of(atlas->patches[i].place.at[axis]);
        ++*count;
    }
    return keys_sort_distinct(atlas->context, keys, count, atlas->own_axes * sizeof *keys);
}

static ndlife_status list_patches(const struct atlas *atlas, const uint64_t *keys, size_t count, struct patch *list) {
    struct watch watch = {.context = atlas->context};
    for (size_t i = 0; i < count; i++) {
        TRY(watch_tick(&watch, 1));
        struct place place = {0};
        for (unsigned axis = 0; axis < atlas->own_axes; axis++) place.at[axis] = (int64_t)(*keys++ - place_of(0));
        list[i] = atlas->patches[*slot_of(atlas, &place) - 1];
    }
    return NDLIFE_OK;
}

ndlife_status atlas_sorted(const struct atlas *atlas, struct patch **list, size_t *count) {
    *count = 0;
    *list = NULL;
    uint64_t *keys = memory_new(atlas->context, atlas->count, atlas->own_axes * sizeof *keys);
    ndlife_status status = keys ? sort_places(atlas, keys, count) : NDLIFE_OUT_OF_MEMORY;
    struct patch *patches = status ? NULL : memory_new(atlas->context, *count, sizeof *patches);
    if (!status) status = patches ? list_patches(atlas, keys, *count, patches) : NDLIFE_OUT_OF_MEMORY;
    memory_free(atlas->context, keys);
    if (status)
        memory_free(atlas->context, patches);
    else
        *list = patches;
    return status;
}

size_t atlas_words(const struct atlas *atlas) {
    size_t words = 0;
    for (size_t i = 0; i < atlas->count; i++) words += atlas->patches[i].cells ? atlas->patches[i].cells->size : 0;
    return words;
}

uint32_t atlas_farthest(const struct atlas *atlas) {
    uint32_t farthest = 0;
    for (size_t i = 0; i < atlas->count; i++) {
        const struct frozen *cells = atlas->patches[i].cells;
        if (cells) farthest = MAX(farthest, node_farthest(cells->words + cells->root));
    }
    return farthest;
}
