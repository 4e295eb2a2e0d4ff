#include "engines/tile/cargo.h"

#include "base/memory.h"
#include "engines/tile/clip.h"
#include "kernel_sources.h"
#include "opencl/profile.h"
#include "tile/parcel.h"

#include <string.h>

enum { MOST_PARCELS = 4096, SLOTS = 2 * MOST_PARCELS, CARGO_GROUP = 256, GROUPS_A_UNIT = 16 };
_Static_assert((int)PARCEL_AXES == (int)ENGINE_MAX_DIMS, "a parcel holds any place");

struct cargo {
    struct program *program;
    struct buffer buffer;
    u32 capacity, waiting;
    uint16_t slots[SLOTS]; /* a hash table by place, of the waiting parcels' numbers from 1 */
    struct tile_parcel parcels[];
};

void cargo_free(struct tile_store *store) {
    if (!store->cargo) return;
    buffer_release(store->context->device, &store->cargo->buffer);
    memory_free(store->context, store->cargo);
    store->cargo = NULL;
}

/* Most runs never need it, and a small world needs a small one. */
static ndlife_status open_cargo(struct tile_store *store) {
    struct device *device = store->context->device;
    size_t capacity =
        MIN(MIN(MOST_PARCELS, store->is.capacity / 8), device->max_buffer_bytes / sizeof(struct tile_parcel));
    capacity = MAX(capacity, 2);
    if (store->cargo && (store->cargo->waiting || store->cargo->capacity >= capacity / 2)) return NDLIFE_OK;
    cargo_free(store);
    size_t bytes = capacity * sizeof(struct tile_parcel);
    struct cargo *cargo = store->cargo = memory_new(store->context, 1, sizeof *cargo + bytes);
    if (!cargo) return NDLIFE_OUT_OF_MEMORY;
    cargo->capacity = (u32)capacity;
    ndlife_status status = program_build(device, "", tile_cargo_source, CARGO_GROUP, &cargo->program);
    if (!status) status = buffer_create(device, bytes, &cargo->buffer);
    if (status) cargo_free(store);
    return status;
}

static ndlife_status launch(struct tile_store *store, const char *kernel, u32 first, u32 count, size_t items) {
    struct cargo *cargo = store->cargo;
    struct device *device = store->context->device;
    size_t groups = MIN(items / CARGO_GROUP + 1, (size_t)device->compute_units * GROUPS_A_UNIT);
    profile_enter(device, STAGE_DIRECTORY);
    return tile_launch_with(store, cargo->program, kernel, groups,
                            (struct argument[]){ARG_BUFFER(cargo->buffer), ARG_U32(first), ARG_U32(count)});
}

static ndlife_status upload(struct tile_store *store, u32 count) {
    struct cargo *cargo = store->cargo;
    profile_enter(store->context->device, STAGE_UPLOAD);
    return buffer_write(store->context->device, cargo->buffer, 0, count * sizeof *cargo->parcels, cargo->parcels);
}

static ndlife_status select_tiles(struct tile_store *store, const struct box *places) {
    TRY(open_cargo(store));
    struct tile_parcel *corners = store->cargo->parcels;
    memcpy(corners[0].place, places->min, sizeof corners->place);
    memcpy(corners[1].place, places->max, sizeof corners->place);
    TRY(upload(store, 2));
    TRY(store->home->zero_counters(store, SELECTED, SELECTED));
    TRY(launch(store, "tile_select", 0, 0, store->is.capacity));
    return store->home->read_counters(store);
}

/* Fetches the next selected tiles, and keeps of them what lies in the box. */
static ndlife_status fetch(struct tile_store *store, const struct tile_clip *clip, u32 first, u32 *kept) {
    struct cargo *cargo = store->cargo;
    u32 count = MIN(cargo->capacity, store->counters[SELECTED] - first);
    TRY(context_check_cancel(store->context));
    TRY(launch(store, "tile_pack", first, count, (size_t)count * TILE_WORDS));
    profile_enter(store->context->device, STAGE_DOWNLOAD);
    TRY(buffer_read(store->context->device, cargo->buffer, 0, count * sizeof *cargo->parcels, cargo->parcels));
    *kept = 0;
    for (u32 index = 0; index < count; index++) {
        struct tile_parcel whole = cargo->parcels[index], *part = &cargo->parcels[*kept];
        *part = whole;
        *kept += tile_clip_cells(clip, whole.place, whole.words, part->words);
    }
    return NDLIFE_OK;
}

ndlife_status cargo_visit_box(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    struct tile_clip clip = tile_clip_of(&store->shape, box);
    TRY(select_tiles(store, &clip.places));
    const struct cargo *cargo = store->cargo;
    for (u32 first = 0, count; first < store->counters[SELECTED]; first += cargo->capacity) {
        TRY(fetch(store, &clip, first, &count));
        for (const struct tile_parcel *parcel = cargo->parcels; parcel < cargo->parcels + count; parcel++)
            TRY(visit(user, parcel->tile, parcel->place, parcel->words));
    }
    return NDLIFE_OK;
}

static ndlife_status upload_changes(struct tile_store *store, u32 count) {
    for (struct tile_parcel *parcel = store->cargo->parcels; parcel < store->cargo->parcels + count; parcel++)
        parcel->marks = tile_note_change(store, parcel->words);
    return upload(store, count);
}

ndlife_status cargo_clear(struct tile_store *store, const struct box *box) {
    struct tile_clip clip = tile_clip_of(&store->shape, box);
    TRY(select_tiles(store, &clip.places));
    for (u32 first = 0, count; first < store->counters[SELECTED]; first += store->cargo->capacity) {
        TRY(fetch(store, &clip, first, &count));
        TRY(upload_changes(store, count));
        TRY(launch(store, "tile_kill", 0, count, (size_t)count * TILE_WORDS));
    }
    return NDLIFE_OK;
}

/* The new tiles are still empty, so after a failure a sweep frees them again. */
static ndlife_status make_tiles(struct tile_store *store, u32 count) {
    TRY(tile_mend(store));
    for (bool must_grow = false; store->counters[FREE] - store->counters[TAKEN] < count; must_grow = true)
        TRY(tile_make_room(store, must_grow));
    store->needs_sweep = true;
    TRY(launch(store, "tile_find", 0, count, count));
    TRY(launch(store, "tile_make", 0, count, count));
    TRY(launch(store, "tile_enter", 0, count, count));
    TRY(tile_launch(store, LINK, count));
    TRY(tile_enlist(store)); /* which ends their being newly born */
    TRY(store->home->read_counters(store));
    store->counters[LINKED] = store->counters[TAKEN];
    TRY(tile_write_counters(store));
    store->needs_sweep = false;
    return NDLIFE_OK;
}

ndlife_status cargo_flush(struct tile_store *store) {
    struct cargo *cargo = store->cargo;
    if (!cargo || !cargo->waiting) return NDLIFE_OK;
    TRY(upload_changes(store, cargo->waiting));
    TRY(make_tiles(store, cargo->waiting));
    TRY(launch(store, "tile_add", 0, cargo->waiting, (size_t)cargo->waiting * TILE_WORDS));
    cargo->waiting = 0;
    memset(cargo->slots, 0, sizeof cargo->slots);
    return NDLIFE_OK;
}

static struct tile_parcel *parcel_for(struct cargo *cargo, unsigned dims, const int64_t *place) {
    uint64_t slot = 0;
    for (unsigned axis = 0; axis < dims; axis++) slot = digest_step(slot, (uint64_t)place[axis]);
    for (; cargo->slots[slot % SLOTS]; slot++) {
        struct tile_parcel *parcel = &cargo->parcels[cargo->slots[slot % SLOTS] - 1];
        if (!memcmp(parcel->place, place, dims * sizeof *place)) return parcel;
    }
    struct tile_parcel *parcel = &cargo->parcels[cargo->waiting++];
    cargo->slots[slot % SLOTS] = (uint16_t)cargo->waiting;
    *parcel = (struct tile_parcel){0};
    memcpy(parcel->place, place, dims * sizeof *place);
    return parcel;
}

ndlife_status cargo_add(struct tile_store *store, const int64_t *place, const u64 *words) {
    if (store->cargo && store->cargo->waiting == store->cargo->capacity) TRY(cargo_flush(store));
    TRY(open_cargo(store));
    struct tile_parcel *parcel = parcel_for(store->cargo, store->is.dims, place);
    for (unsigned index = 0; index < cell_words(store->is.dims); index++) parcel->words[index] |= words[index];
    return NDLIFE_OK;
}
