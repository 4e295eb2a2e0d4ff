#include "analysis/objects/tally.h"

#include "base/memory.h"
#include "common/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct ndlife_census {
    struct tally tally; /* sorted, so its slots are of no more use */
    uint64_t unsettled;
};

static uint32_t *find_slot(const struct tally *tally, const char *code) {
    uint64_t hash = 0;
    for (const char *at = code; *at; at++) hash = hash * 131 + (uint8_t)*at;
    for (hash = mix64(hash);; hash++) {
        uint32_t *slot = &tally->slots[hash & (2 * tally->capacity - 1)];
        if (!*slot || !strcmp(tally->objects[*slot - 1].code, code)) return slot;
    }
}

static ndlife_status grow(struct tally *tally) {
    size_t capacity = MAX(2 * tally->capacity, FIRST_CAPACITY);
    ndlife_object *objects = memory_resize(tally->context, tally->objects, capacity, sizeof *objects);
    if (!objects) return NDLIFE_OUT_OF_MEMORY;
    tally->objects = objects;
    uint32_t *slots = memory_new(tally->context, 2 * capacity, sizeof *slots);
    if (!slots) return NDLIFE_OUT_OF_MEMORY;
    memory_free(tally->context, tally->slots);
    tally->slots = slots;
    tally->capacity = capacity;
    for (size_t i = 0; i < tally->count; i++) *find_slot(tally, objects[i].code) = (uint32_t)i + 1;
    return NDLIFE_OK;
}

/* The name follows the code in one block. */
static ndlife_status append(struct tally *tally, const ndlife_object *object) {
    size_t code_size = strlen(object->code) + 1, name_size = object->name ? strlen(object->name) + 1 : 0;
    char *text = memory_new(tally->context, code_size + name_size, 1);
    if (!text) return NDLIFE_OUT_OF_MEMORY;
    ndlife_object *copy = &tally->objects[tally->count++];
    *copy = *object;
    copy->code = memcpy(text, object->code, code_size);
    if (object->name) copy->name = memcpy(text + code_size, object->name, name_size);
    copy->count = 0;
    copy->seed = 0;
    return NDLIFE_OK;
}

ndlife_status tally_find(struct tally *tally, const ndlife_object *object, uint32_t *index) {
    if (tally->count == tally->capacity) TRY(grow(tally));
    uint32_t *slot = find_slot(tally, object->code);
    if (!*slot) {
        TRY(append(tally, object));
        *slot = (uint32_t)tally->count;
    }
    *index = *slot - 1;
    return NDLIFE_OK;
}

ndlife_status tally_add(struct tally *tally, const ndlife_object *object, uint64_t count, uint64_t seed) {
    uint32_t index;
    TRY(tally_find(tally, object, &index));
    ndlife_object *entry = &tally->objects[index];
    if (count > UINT64_MAX - entry->count)
        return FAIL(tally->context, NDLIFE_OUT_OF_RANGE, "the count of an object would pass 64 bits");
    if (!entry->count || seed < entry->seed) entry->seed = seed;
    entry->count += count;
    return NDLIFE_OK;
}

/* The latest entries can leave the hash table without breaking any other's probe. */
static void truncate_to(struct tally *tally, size_t count) {
    while (tally->count > count) {
        const char *code = tally->objects[--tally->count].code;
        *find_slot(tally, code) = 0;
        memory_free(tally->context, (char *)code);
    }
}

ndlife_status tally_merge(struct tally *tally, const struct tally *other) {
    size_t old_count = tally->count;
    ndlife_status status = NDLIFE_OK;
    for (size_t i = 0; i < other->count && !status; i++) status = tally_add(tally, &other->objects[i], 0, UINT64_MAX);
    if (status) truncate_to(tally, old_count);
    TRY(status);
    for (size_t i = 0; i < other->count; i++)
        TRY(tally_add(tally, &other->objects[i], other->objects[i].count, other->objects[i].seed));
    return NDLIFE_OK;
}

void tally_free(struct tally *tally) {
    for (size_t i = 0; i < tally->count; i++) memory_free(tally->context, (char *)tally->objects[i].code);
    memory_free(tally->context, tally->objects);
    memory_free(tally->context, tally->slots);
    *tally = (struct tally){.context = tally->context};
}

static int commonest_first(const void *first, const void *second) {
    const ndlife_object *a = first, *b = second;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    return strcmp(a->code, b->code);
}

ndlife_status tally_to_census(const struct tally *tally, uint64_t unsettled, ndlife_census **census) {
    *census = NULL;
    ndlife_census *made = memory_new(tally->context, 1, sizeof *made);
    if (!made) return NDLIFE_OUT_OF_MEMORY;
    *made = (ndlife_census){.tally = {.context = tally->context}, .unsettled = unsettled};
    ndlife_status status = tally_merge(&made->tally, tally);
    if (status) {
        ndlife_census_free(made);
        return status;
    }
    if (made->tally.count) qsort(made->tally.objects, made->tally.count, sizeof(ndlife_object), commonest_first);
    *census = made;
    return NDLIFE_OK;
}

const ndlife_object *ndlife_census_object(const ndlife_census *census, size_t index) {
    return index < census->tally.count ? &census->tally.objects[index] : NULL;
}

uint64_t ndlife_census_unsettled(const ndlife_census *census) {
    return census->unsettled;
}

void ndlife_census_free(ndlife_census *census) {
    if (!census) return;
    tally_free(&census->tally);
    memory_free(census->tally.context, census);
}
