/* The cells in a box, in output order.
 *
 * That order crosses each tile many times. With the tiles sorted by coordinates, those that agree on the axes from k up
 * form a run, and the cursor walks that run once for each layer of axis k. */
#include "base/memory.h"
#include "engines/tile/cpu/backend.h"

#include <stdlib.h>
#include <string.h>

struct tile_cursor {
    ndlife_context *context;
    unsigned dims;
    struct field fields[TILE_MAX_AXES];
    struct box box;

    /* The tiles: in the store's own arrays, or else in `fetched`, each as its coordinates and then its words. */
    const i64 *coordinates;
    const u64 *words;
    size_t coordinate_stride, word_stride;
    u64 *fetched;
    size_t fetched_capacity;
    u32 *sorted;
    size_t count;

    struct level {
        size_t begin, end; // the run
        unsigned layer;    // the next one to walk
        unsigned bit;      // where the layer being walked starts in a tile
    } levels[TILE_MAX_AXES + 1];
    unsigned axis;                   // of the level being walked; dims at the end
    int64_t position[TILE_MAX_AXES]; // of the row being walked, apart from x
};

static const i64 *coordinates_at(const struct tile_cursor *self, u32 tile) {
    return self->coordinates + tile * self->coordinate_stride;
}

static int by_coordinates(const void *left, const void *right, void *user) {
    const struct tile_cursor *self = user;
    const i64 *a = coordinates_at(self, *(const u32 *)left), *b = coordinates_at(self, *(const u32 *)right);
    for (unsigned axis = self->dims; axis--;)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

/* The `width` bits from `bit` on; for more than a word of them, the OR of the words. */
static u64 bits_at(const struct tile_cursor *self, size_t index, unsigned bit, unsigned width) {
    const u64 *words = self->words + self->sorted[index] * self->word_stride + bit / 64;
    if (width < 64) return *words >> bit % 64 & (((u64)1 << width) - 1);
    u64 any = 0;
    for (unsigned i = 0; i < width / 64; i++) any |= words[i];
    return any;
}

static u64 origin_at(const struct tile_cursor *self, size_t index, unsigned axis) {
    return tile_origin(self->dims, self->fields[axis], coordinates_at(self, self->sorted[index])[axis]);
}

/* Moves a level on to its next run inside the level above; false if there is none. */
static bool next_run(struct tile_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    size_t limit = level[1].end;
    if (level->end == limit) return false;
    level->begin = level->end++;
    level->layer = 0;
    i64 coordinate = coordinates_at(self, self->sorted[level->begin])[axis];
    while (level->end < limit && coordinates_at(self, self->sorted[level->end])[axis] == coordinate) level->end++;
    return true;
}

/* Takes a level's next layer, and says whether it holds anything to read. */
static bool enter_layer(struct tile_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    unsigned shift = self->fields[axis].shift, layer = level->layer++;
    level->bit = level[1].bit + (layer << shift);
    int64_t at = self->position[axis] = (int64_t)(origin_at(self, level->begin, axis) + layer);
    if (at < self->box.min[axis] || at > self->box.max[axis]) return false;
    for (size_t index = level->begin; index < level->end; index++)
        if (bits_at(self, index, level->bit, 1U << shift)) return true;
    return false;
}

static void open_level(struct tile_cursor *self, unsigned axis) {
    self->axis = axis;
    self->levels[axis].end = self->levels[axis + 1].begin;
    self->levels[axis].layer = tile_side(self->dims, self->fields[axis]);
}

/* Moves on until the lowest level has a tile left in its row; false at the end. */
static bool find_row(struct tile_cursor *self) {
    while (self->axis < self->dims) {
        unsigned axis = self->axis;
        const struct level *level = &self->levels[axis];
        if (axis == 0 && level->end < level[1].end) return true;
        if (axis == 0 || (level->layer == tile_side(self->dims, self->fields[axis]) && !next_run(self, axis)))
            self->axis++;
        else if (enter_layer(self, axis))
            open_level(self, axis - 1);
    }
    return false;
}

/* Drops the cells of a row that are outside the box. */
static u64 clip_row(const struct box *box, u64 origin, u64 row) {
    while (row && (int64_t)(origin + LOWEST_BIT(row)) < box->min[0]) row &= row - 1;
    for (unsigned last; row && (int64_t)(origin + (last = 63 - (unsigned)__builtin_clzll(row))) > box->max[0];)
        row ^= (u64)1 << last;
    return row;
}

static ndlife_status next_strips(void *state, int64_t *strips, size_t capacity, size_t *count) {
    struct tile_cursor *self = state;
    unsigned dims = self->dims;
    size_t made = 0;
    while (made < capacity && find_row(self)) {
        size_t index = self->levels[0].end++;
        u64 origin = origin_at(self, index, 0);
        u64 row = clip_row(&self->box, origin, bits_at(self, index, self->levels[1].bit, 1U << self->fields[0].bits));
        if (!row) continue;
        int64_t *strip = strips + made++ * (dims + 1);
        strip[0] = (int64_t)(origin + LOWEST_BIT(row));
        for (unsigned axis = 1; axis < dims; axis++) strip[axis] = self->position[axis];
        strip[dims] = (int64_t)(row >> LOWEST_BIT(row));
    }
    *count = made;
    return NDLIFE_OK;
}

static void free_cursor(void *state) {
    struct tile_cursor *self = state;
    memory_free(self->context, self->fetched);
    memory_free(self->context, self->sorted);
    memory_free(self->context, self);
}

static ndlife_status list_shared(struct tile_cursor *self, struct tile_store *store) {
    struct tiles tiles = tile_host_view(store);
    self->coordinates = tiles.coordinates;
    self->coordinate_stride = self->dims;
    self->words = cells_of(&tiles, 0, self->dims, tiles.params.parity);
    self->word_stride = tiles.params.record_words;
    self->sorted = memory_new(self->context, tiles.params.capacity, sizeof *self->sorted);
    if (!self->sorted) return NDLIFE_OUT_OF_MEMORY;
    tile_request_box(store, &self->box);
    for (u32 tile = 1; tile < tiles.params.capacity; tile++)
        if (!clip_tile(&tiles, &store->request, tile).is_empty) self->sorted[self->count++] = tile;
    return NDLIFE_OK;
}

static ndlife_status keep_tile(void *user, const i64 *coordinates, const u64 *words) {
    struct tile_cursor *self = user;
    if (self->count == self->fetched_capacity) {
        size_t capacity = self->count + self->count / 8 + 4;
        u64 *grown = memory_resize(self->context, self->fetched, capacity, self->word_stride * sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        self->fetched = grown;
        self->fetched_capacity = capacity;
    }
    u64 *kept = mempcpy(self->fetched + self->count++ * self->word_stride, coordinates, self->dims * sizeof *kept);
    memcpy(kept, words, cell_words(self->dims) * sizeof *kept);
    return NDLIFE_OK;
}

static ndlife_status list_fetched(struct tile_cursor *self, struct tile_store *store) {
    self->coordinate_stride = self->word_stride = self->dims + cell_words(self->dims);
    TRY(tile_visit(store, &self->box, keep_tile, self));
    self->sorted = memory_new(self->context, self->count, sizeof *self->sorted);
    if (!self->sorted) return NDLIFE_OUT_OF_MEMORY;
    self->coordinates = (const i64 *)self->fetched;
    self->words = self->count ? self->fetched + self->dims : NULL;
    for (u32 tile = 0; tile < self->count; tile++) self->sorted[tile] = tile;
    return NDLIFE_OK;
}

ndlife_status tile_read(struct tile_store *store, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source source = {.gives_strips = true, .next = next_strips, .free = free_cursor};
    bool are_shared;
    TRY(store->backend->share_arrays(store, &are_shared));
    struct tile_cursor *self = memory_new(store->context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct tile_cursor){.context = store->context, .dims = store->params.dims, .box = *box};
    FOR_EACH_FIELD (field, &store->params) self->fields[field.axis] = field;
    ndlife_status status = are_shared ? list_shared(self, store) : list_fetched(self, store);
    if (status) {
        free_cursor(self);
        return status;
    }
    qsort_r(self->sorted, self->count, sizeof *self->sorted, by_coordinates, self);
    self->levels[self->dims].end = self->count;
    open_level(self, self->dims - 1);
    return cursor_new(store->context, self->dims, &source, self, cursor);
}
