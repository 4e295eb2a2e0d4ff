/* Output order crosses each block many times. The blocks that agree on the axes from k up form a run, and the cursor
 * walks that run once for each layer of axis k. */
#include "engines/block_cursor.h"

#include "base/memory.h"

struct block_cursor {
    ndlife_context *context;
    struct block_list list;
    struct box box;
    struct level {
        size_t begin, end; // the run
        u64 origin;        // that its blocks share
        unsigned layer;    // the next one to walk
        unsigned bit;      // where the layer being walked starts in a block
    } levels[MAX_AXES + 1];
    unsigned axis;              // of the level being walked; dims at the end
    int64_t position[MAX_AXES]; // of the row being walked, apart from x
};

/* The `width` bits from `bit` on; for more than a word of them, the OR of the words. */
static u64 bits_at(const struct block_cursor *self, size_t index, unsigned bit, unsigned width) {
    const u64 *words = self->list.words(self->list.state, index) + bit / 64;
    if (width < 64) return *words >> bit % 64 & (((u64)1 << width) - 1);
    u64 any = 0;
    for (unsigned i = 0; i < width / 64; i++) any |= words[i];
    return any;
}

static u64 origin_at(const struct block_cursor *self, size_t index, unsigned axis) {
    return self->list.origin(self->list.state, index, self->list.fields[axis]);
}

/* Moves a level on to its next run inside the level above; false if there is none. */
static bool next_run(struct block_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    size_t limit = level[1].end;
    if (level->end == limit) return false;
    level->begin = level->end++;
    level->layer = 0;
    level->origin = origin_at(self, level->begin, axis);
    while (level->end < limit && origin_at(self, level->end, axis) == level->origin) level->end++;
    return true;
}

/* Takes a level's next layer, and says whether it holds anything to read. */
static bool enter_layer(struct block_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    unsigned shift = self->list.fields[axis].shift, layer = level->layer++;
    level->bit = level[1].bit + (layer << shift);
    int64_t at = self->position[axis] = (int64_t)(level->origin + layer);
    if (at < self->box.min[axis] || at > self->box.max[axis]) return false;
    for (size_t index = level->begin; index < level->end; index++)
        if (bits_at(self, index, level->bit, 1U << shift)) return true;
    return false;
}

static void open_level(struct block_cursor *self, unsigned axis) {
    self->axis = axis;
    self->levels[axis].end = self->levels[axis + 1].begin;
    self->levels[axis].layer = self->list.layers[axis];
}

/* Moves on until the lowest level has a block left in its row; false at the end. */
static bool find_row(struct block_cursor *self) {
    while (self->axis < self->list.dims) {
        unsigned axis = self->axis;
        const struct level *level = &self->levels[axis];
        if (axis == 0 && level->end < level[1].end) return true;
        if (axis == 0 || (level->layer == self->list.layers[axis] && !next_run(self, axis)))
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
    enum { ROWS_A_CHECK = 1 << 20 }; /* for a box that leaves out nearly all of them */
    struct block_cursor *self = state;
    unsigned dims = self->list.dims;
    *count = 0;
    for (size_t rows = 1; *count < capacity && find_row(self); rows++) {
        if (rows % ROWS_A_CHECK == 0) TRY(context_check_cancel(self->context));
        size_t index = self->levels[0].end++;
        u64 row = bits_at(self, index, self->levels[1].bit, 1U << self->list.fields[0].bits);
        if (!row) continue;
        u64 origin = origin_at(self, index, 0);
        row = clip_row(&self->box, origin, row);
        if (!row) continue;
        int64_t *strip = strips + (*count)++ * (dims + 1);
        strip[0] = (int64_t)(origin + LOWEST_BIT(row));
        for (unsigned axis = 1; axis < dims; axis++) strip[axis] = self->position[axis];
        strip[dims] = (int64_t)(row >> LOWEST_BIT(row));
    }
    return NDLIFE_OK;
}

static void free_cursor(void *state) {
    struct block_cursor *self = state;
    self->list.free(self->list.state);
    memory_free(self->context, self);
}

ndlife_status block_cursor_new(ndlife_context *context, const struct block_list *list, const struct box *box,
                               ndlife_cursor **cursor) {
    static const struct cursor_source source = {.gives_strips = true, .next = next_strips, .free = free_cursor};
    struct block_cursor *self = memory_new(context, 1, sizeof *self);
    if (!self) {
        list->free(list->state);
        return NDLIFE_OUT_OF_MEMORY;
    }
    *self = (struct block_cursor){.context = context, .list = *list, .box = *box};
    self->levels[list->dims].end = list->count;
    open_level(self, list->dims - 1);
    return cursor_new(context, list->dims, &source, self, cursor);
}
