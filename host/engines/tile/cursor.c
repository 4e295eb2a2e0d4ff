/* The tiles that meet a box, sorted for a cursor. */
#include "base/memory.h"
#include "engines/block_cursor.h"
#include "engines/tile/cpu/backend.h"

#include <stdlib.h>
#include <string.h>

/* The tiles are in the store's own arrays, or else in `fetched`, each as its coordinates and then its words. */
struct tile_list {
    ndlife_context *context;
    unsigned dims;
    struct tile_params params;
    const i64 *coordinates;
    const u64 *words;
    size_t coordinate_stride, word_stride;
    u64 *fetched;
    size_t fetched_capacity;
    u32 *sorted;
    size_t count;
};

static const i64 *coordinates_at(const struct tile_list *self, u32 tile) {
    return self->coordinates + tile * self->coordinate_stride;
}

static int by_coordinates(const void *left, const void *right, void *user) {
    const struct tile_list *self = user;
    const i64 *a = coordinates_at(self, *(const u32 *)left), *b = coordinates_at(self, *(const u32 *)right);
    for (unsigned axis = self->dims; axis--;)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static u64 origin_at(const void *state, size_t index, struct field field) {
    const struct tile_list *self = state;
    return tile_origin(&self->params, field, coordinates_at(self, self->sorted[index])[field.axis]);
}

static const u64 *words_at(const void *state, size_t index) {
    const struct tile_list *self = state;
    return self->words + self->sorted[index] * self->word_stride;
}

static void free_list(void *state) {
    struct tile_list *self = state;
    memory_free(self->context, self->fetched);
    memory_free(self->context, self->sorted);
    memory_free(self->context, self);
}

static ndlife_status list_shared(struct tile_list *self, struct tile_store *store, const struct box *box) {
    struct tiles tiles = tile_host_view(store);
    self->coordinates = tiles.coordinates;
    self->coordinate_stride = self->dims;
    self->words = cells_of(&tiles, 0, self->dims, tiles.params.parity);
    self->word_stride = tiles.params.record_words;
    self->sorted = memory_new(self->context, tiles.params.capacity, sizeof *self->sorted);
    if (!self->sorted) return NDLIFE_OUT_OF_MEMORY;
    tile_request_box(store, box);
    for (u32 tile = 1; tile < tiles.params.capacity; tile++)
        if (!clip_tile(&tiles, &store->request, tile).is_empty) self->sorted[self->count++] = tile;
    return NDLIFE_OK;
}

static ndlife_status keep_tile(void *user, const i64 *coordinates, const u64 *words) {
    struct tile_list *self = user;
    if (self->count == self->fetched_capacity) {
        size_t capacity = self->count + self->count / 8 + 4;
        u64 *grown = memory_resize(self->context, self->fetched, capacity, self->word_stride * sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        self->fetched = grown;
        self->fetched_capacity = capacity;
    }
    u64 *kept = mempcpy(self->fetched + self->count++ * self->word_stride, coordinates, self->dims * sizeof *kept);
    memcpy(kept, words, state_words(&self->params, self->dims) * sizeof *kept);
    return NDLIFE_OK;
}

static ndlife_status list_fetched(struct tile_list *self, struct tile_store *store, const struct box *box) {
    self->coordinate_stride = self->word_stride = self->dims + state_words(&self->params, self->dims);
    TRY(tile_visit(store, box, keep_tile, self));
    self->sorted = memory_new(self->context, self->count, sizeof *self->sorted);
    if (!self->sorted) return NDLIFE_OUT_OF_MEMORY;
    self->coordinates = (const i64 *)self->fetched;
    self->words = self->count ? self->fetched + self->dims : NULL;
    for (u32 tile = 0; tile < self->count; tile++) self->sorted[tile] = tile;
    return NDLIFE_OK;
}

ndlife_status tile_read(struct tile_store *store, const struct box *box, ndlife_cursor **cursor) {
    bool are_shared;
    TRY(store->backend->share_arrays(store, &are_shared));
    struct tile_list *self = memory_new(store->context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct tile_list){.context = store->context, .dims = store->params.dims, .params = store->params};
    ndlife_status status = (are_shared ? list_shared : list_fetched)(self, store, box);
    if (status) {
        free_list(self);
        return status;
    }
    qsort_r(self->sorted, self->count, sizeof *self->sorted, by_coordinates, self);
    struct block_list list = {.dims = self->dims,
                              .planes = state_planes_of(&store->params),
                              .count = self->count,
                              .origin = origin_at,
                              .words = words_at,
                              .free = free_list,
                              .state = self};
    FOR_EACH_FIELD (field, &store->params) {
        list.fields[field.axis] = field;
        list.layers[field.axis] = tile_side(self->dims, field);
    }
    return block_cursor_new(store->context, &list, box, cursor);
}
