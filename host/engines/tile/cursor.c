/* Cells out of the tiles on the host: in any order for a summary, in output order for a cursor. */
#include "base/memory.h"
#include "base/pool.h"
#include "engines/tile/clip.h"
#include "engines/tile/store.h"

#include <stdlib.h>

enum { SUMMARY_TILES = 256, SUMMARY_TASKS_A_THREAD = 64 };

struct summing {
    struct tiles tiles;
    const struct tile_shape *shape;
    size_t first_task;
    struct summary *parts; // one a worker
};

static void summarise_tiles(void *job, size_t task, unsigned worker) {
    const struct summing *summing = job;
    const struct tiles *tiles = &summing->tiles;
    unsigned dims = tiles->is.dims;
    int64_t cells[BATCH_NUMBERS];
    size_t count = 0, first = (summing->first_task + task) * SUMMARY_TILES;
    for (u32 tile = (u32)first; tile < MIN(first + SUMMARY_TILES, tiles->is.capacity); tile++) {
        if (!is_filled(tiles, tile, tiles->is.parity)) continue;
        const u64 *words = cells_of(tiles, tile, dims, tiles->is.parity);
        for (unsigned index = 0; index < cell_words(dims); index++) {
            for (u64 rest = words[index]; rest; rest &= rest - 1)
                tile_cell_at(summing->shape, tiles->places + (size_t)tile * dims,
                             64 * index + (unsigned)__builtin_ctzll(rest), cells + count++ * dims);
            if ((count + 64) * dims <= BATCH_NUMBERS) continue;
            summary_add(&summing->parts[worker], dims, cells, count);
            count = 0;
        }
    }
    summary_add(&summing->parts[worker], dims, cells, count);
}

ndlife_status tile_summarise(struct tile_store *store, struct summary *summary) {
    ndlife_context *context = store->context;
    struct summing summing = {tile_host_view(store), &store->shape, 0,
                              memory_new(context, context->threads, sizeof *summary)};
    if (!summing.parts) return NDLIFE_OUT_OF_MEMORY;
    *summary = summary_of_nothing();
    for (unsigned worker = 0; worker < context->threads; worker++) summing.parts[worker] = *summary;
    size_t tasks = DIVIDE_UP(store->is.capacity, SUMMARY_TILES),
           wave = (size_t)context->threads * SUMMARY_TASKS_A_THREAD;
    ndlife_status status = NDLIFE_OK;
    for (; summing.first_task < tasks && !status; summing.first_task += wave) {
        pool_run(context, MIN(wave, tasks - summing.first_task), summarise_tiles, &summing);
        status = context_check_cancel(context);
    }
    for (unsigned worker = 0; worker < context->threads; worker++)
        summary_merge(summary, store->is.dims, &summing.parts[worker]);
    memory_free(context, summing.parts);
    return status;
}

/* Output order crosses each tile many times. With the tiles sorted by place, those that agree on the axes from k up
 * form a run, and the cursor walks that run once for each layer of axis k. */
struct tile_cursor {
    ndlife_cursor cursor;
    ndlife_context *context;
    struct tiles tiles;
    const struct tile_shape *shape;
    struct box box;
    u32 *sorted;
    struct level {
        size_t begin, end; // the run
        unsigned layer;    // the next one to walk
        unsigned bit;      // where the layer being walked starts in a tile
    } levels[ENGINE_MAX_DIMS + 1];
    unsigned axis; // of the level being walked; dims at the end
    int64_t cell[ENGINE_MAX_DIMS];
    u64 row; // what is left of the present row, which starts at cell[0]
};

static const int64_t *place_of(const struct tiles *tiles, u32 tile) {
    return tiles->places + (size_t)tile * tiles->is.dims;
}

static int by_place(const void *left, const void *right, void *tiles) {
    const int64_t *a = place_of(tiles, *(const u32 *)left), *b = place_of(tiles, *(const u32 *)right);
    for (unsigned axis = ((struct tiles *)tiles)->is.dims; axis--;)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

/* The `width` bits from `bit` on; for more than a word of them, the OR of the words. */
static u64 bits_at(const struct tile_cursor *self, size_t index, unsigned bit, unsigned width) {
    const u64 *words =
        cells_of(&self->tiles, self->sorted[index], self->tiles.is.dims, self->tiles.is.parity) + bit / 64;
    if (width < 64) return *words >> bit % 64 & (((u64)1 << width) - 1);
    u64 any = 0;
    for (unsigned i = 0; i < width / 64; i++) any |= words[i];
    return any;
}

/* Moves a level on to its next run inside the level above; false if there is none. */
static bool next_run(struct tile_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    size_t limit = level[1].end;
    if (level->end == limit) return false;
    level->begin = level->end++;
    level->layer = 0;
    int64_t place = place_of(&self->tiles, self->sorted[level->begin])[axis];
    while (level->end < limit && place_of(&self->tiles, self->sorted[level->end])[axis] == place) level->end++;
    return true;
}

/* Takes a level's next layer, and says whether it holds anything to read. */
static bool enter_layer(struct tile_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    unsigned shift = self->shape->shift[axis], layer = level->layer++;
    level->bit = level[1].bit + (layer << shift);
    self->cell[axis] = tile_coordinate(self->shape, place_of(&self->tiles, self->sorted[level->begin]), axis, layer);
    if (self->cell[axis] < self->box.min[axis] || self->cell[axis] > self->box.max[axis]) return false;
    for (size_t index = level->begin; index < level->end; index++)
        if (bits_at(self, index, level->bit, 1U << shift)) return true;
    return false;
}

static void open_level(struct tile_cursor *self, unsigned axis) {
    self->axis = axis;
    self->levels[axis].end = self->levels[axis + 1].begin;
    self->levels[axis].layer = (unsigned)self->shape->side[axis];
}

static bool next_row(struct tile_cursor *self) {
    while (self->axis < self->shape->dims) {
        unsigned axis = self->axis;
        struct level *level = &self->levels[axis];
        if (axis == 0 && level->end < level[1].end) {
            size_t index = level->end++;
            self->row = bits_at(self, index, level[1].bit, 1U << self->shape->side_bits[0]) >> self->shape->first_bit;
            self->cell[0] = tile_coordinate(self->shape, place_of(&self->tiles, self->sorted[index]), 0, 0);
            if (self->row) return true;
        } else if (axis == 0 || (level->layer == self->shape->side[axis] && !next_run(self, axis))) {
            self->axis++;
        } else if (enter_layer(self, axis)) {
            open_level(self, axis - 1);
        }
    }
    return false;
}

static ndlife_status next_cells(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count) {
    struct tile_cursor *self = (struct tile_cursor *)cursor;
    unsigned dims = self->shape->dims;
    size_t made = 0;
    for (; made < capacity && (self->row || next_row(self)); self->row &= self->row - 1) {
        int64_t *cell = cells + made * dims;
        cell[0] = (int64_t)((uint64_t)self->cell[0] + (unsigned)__builtin_ctzll(self->row));
        for (unsigned axis = 1; axis < dims; axis++) cell[axis] = self->cell[axis];
        made += box_holds(&self->box, 1, cell);
    }
    *count = made;
    return NDLIFE_OK;
}

static void free_cursor(ndlife_cursor *cursor) {
    struct tile_cursor *self = (struct tile_cursor *)cursor;
    memory_free(self->context, self->sorted);
    memory_free(self->context, self);
}

ndlife_status tile_read(struct tile_store *store, const struct box *box, ndlife_cursor **cursor) {
    struct tile_cursor *self = memory_new(store->context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct tile_cursor){.cursor = {next_cells, free_cursor},
                                 .context = store->context,
                                 .tiles = tile_host_view(store),
                                 .shape = &store->shape,
                                 .box = *box,
                                 .sorted = memory_new(store->context, store->is.capacity, sizeof *self->sorted)};
    if (!self->sorted) {
        free_cursor(&self->cursor);
        return NDLIFE_OUT_OF_MEMORY;
    }
    unsigned dims = store->is.dims;
    struct box places = tile_clip_of(&store->shape, box).places;
    size_t count = 0;
    for (u32 tile = 1; tile < store->is.capacity; tile++)
        if (is_filled(&self->tiles, tile, store->is.parity) && box_holds(&places, dims, place_of(&self->tiles, tile)))
            self->sorted[count++] = tile;
    qsort_r(self->sorted, count, sizeof *self->sorted, by_place, &self->tiles);
    self->levels[dims].end = count;
    open_level(self, dims - 1);
    *cursor = &self->cursor;
    return NDLIFE_OK;
}
